#include "io/result_reader.hpp"

#include <random>

#include "io/result_scratch.hpp"
#include "io/result_writer.hpp"
#include "tests/io/failures.hpp"
#include "tests/support/numbered_result.hpp"
#include "tests/support/temporary_folder.hpp"

namespace fpmkit {
namespace {

void expect_same_regions(const ResultSource& read, const ResultSource& written) {
  ASSERT_EQ(read.extent(), written.extent());
  std::mt19937 random(1);
  const auto below = [&](int end) { return int(random() % end); };
  const auto [rows, columns] = written.extent();
  for (int trial = 0; trial < 40; ++trial) {
    const int row = below(rows), column = trial % 4 == 0 ? 0 : below(columns), channel = below(written.channel_count());
    const Region region{row, column, 1 + below(rows - row), trial % 4 == 0 ? columns : 1 + below(columns - column)};
    const auto quantity = Quantity(below(2));
    ASSERT_TRUE(read.image(quantity, channel, region).pixels == written.image(quantity, channel, region).pixels);
  }
  EXPECT_THROW(read.image(Quantity::amplitude, 0, {1, 0, rows, 1}), std::out_of_range);
}

TEST(ResultReader, GivesBackAllThatWasWritten) {
  for (const int channels : {1, 3}) {
    const TemporaryFolder folder;
    const NumberedResult written({301, 517}, channels);
    write_result(OutputFile(folder / "a.h5"), written);
    const auto read = open_result(folder / "a.h5");
    ASSERT_EQ(read->channel_count(), channels);
    expect_same_regions(*read, written);

    write_result(OutputFile(folder / "b.h5"), *read);
    EXPECT_TRUE(read_file(folder / "a.h5") == read_file(folder / "b.h5")) << "something stored was not read back";
    const Report &report = read->reports().back(), &expected = written.reports().back();
    EXPECT_EQ(report.optics.wavelength_m, expected.optics.wavelength_m);
    EXPECT_EQ(report.settings.roi, expected.settings.roi);
    EXPECT_EQ(report.evidence.input_name, expected.evidence.input_name);
    EXPECT_EQ(report.evidence.stated_illumination_na, expected.evidence.stated_illumination_na);
    EXPECT_EQ(report.evidence.raw_frame.pixels, expected.evidence.raw_frame.pixels);
    EXPECT_EQ(report.evidence.colour.value_or(ColourMatch{}).shift_px, (Point{0.5, -2}));
    const Calibration calibration = report.evidence.calibration.value_or(Calibration{});
    EXPECT_TRUE(calibration.sign_is_settled);
    EXPECT_THAT(calibration.notes, testing::ElementsAre("one", "<two>"));
    EXPECT_THAT(calibration.profile.led_offsets_m, testing::SizeIs(2));
    EXPECT_EQ(calibration.profile.pupil.coefficients[2].phase_rad[4], 0.25f);
  }
}

TEST(ResultReader, FindsAFingerprintOnlyInAResult) {
  const TemporaryFolder folder;
  write_result(OutputFile(folder / "marked.h5"), NumberedResult({2, 2}), "é 12ab");
  write_result(OutputFile(folder / "plain.h5"), NumberedResult({2, 2}));
  write_file(folder / "cut.h5", read_file(folder / "marked.h5").substr(0, 3000));
  EXPECT_EQ(read_fingerprint(folder / "marked.h5"), "é 12ab");
  for (const char* name : {"plain.h5", "cut.h5", "absent.h5"}) EXPECT_EQ(read_fingerprint(folder / name), "");
  EXPECT_THAT(error_of([&] { open_result(folder / "cut.h5"); }), says("cut.h5", "truncated"));
}

TEST(ScratchStore, HoldsAResultUnderNoName) {
  const TemporaryFolder folder;
  const NumberedResult written({30, 17});
  const auto store = make_scratch_store(folder / "slide.zarr/");
  store->begin(written.extent());
  for (const Region strip : {Region{0, 0, 11, 17}, Region{11, 0, 19, 17}}) {
    store->write_rows(strip.row, written.image(Quantity::amplitude, 0, strip).pixels,
                      written.image(Quantity::phase, 0, strip).pixels);
  }
  store->finish(written.reports()[0]);
  expect_same_regions(*store, written);
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace fpmkit
