#include "io/stack_writer.hpp"

#include <numeric>

#include "reconstruction/core/memory_stack.hpp"
#include "tests/io/failures.hpp"
#include "tests/io/stack_file.hpp"

namespace fpmkit {
namespace {

using testing::ElementsAre;

class WrittenStack : public testing::Test {
 protected:
  static void append_frames(StackWriter& writer, int count) {
    std::vector<std::uint16_t> frame(6);
    for (int i = 0; i < count; ++i) {
      std::iota(frame.begin(), frame.end(), 1000 * i);
      writer.append(frame);
    }
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / "stack.h5";
  Microscope microscope{{532e-9, 0.1, 6.5e-6, 4}, {{{0, 0}, 0.07}, {{0.01, -0.02}, 0.07}, {{0.03, 0}, 0.07}}, {2, 3}};
};

TEST_F(WrittenStack, ReadsBack) {
  StackWriter writer(OutputFile(path), microscope, 4095);
  append_frames(writer, 3);
  writer.finish();

  const auto stack = open_stack(path);
  const Microscope& read = stack->info().microscope;
  EXPECT_THAT(read.optics, testing::FieldsAre(532e-9, 0.1, 6.5e-6, 4));
  EXPECT_EQ(read.frame, microscope.frame);
  EXPECT_THAT(read.leds.at(1), testing::FieldsAre(Point{0.01, -0.02}, 0.07, 1, -1));
  EXPECT_EQ(stack->info().saturation, 4095);
  EXPECT_THAT(read_image(*stack, 2, whole(read.frame)).pixels, ElementsAre(2000, 2001, 2002, 2003, 2004, 2005));
}

TEST_F(WrittenStack, HoldsTheTruthAndMayLackAnAperture) {
  microscope.optics.numerical_aperture = 0;
  StackWriter writer(OutputFile(path), microscope);
  writer.add_truth("phase", Image<float>({1, 2}, 0.5), "rad");
  append_frames(writer, 3);
  writer.add_truth("directions", Image<double>({3, 2}, 0.1));
  writer.add_truth("gains", std::vector{0.9, 1.1});
  writer.add_truth("defocus", 2e-5, "m");
  writer.finish();

  EXPECT_EQ(open_stack(path)->info().microscope.optics.numerical_aperture, 0);
  EXPECT_EQ(load(path, "truth/phase").type, H5T_NATIVE_FLOAT);
  EXPECT_THAT(load(path, "truth/phase").values, ElementsAre(0.5, 0.5));
  EXPECT_THAT(load(path, "truth/directions").shape, ElementsAre(3, 2));
  EXPECT_THAT(load(path, "truth/gains").values, ElementsAre(0.9, 1.1));
  EXPECT_THAT(load(path, "truth/defocus").values, ElementsAre(2e-5));
  EXPECT_EQ(text_attribute(path, "truth/defocus", "unit"), "m");
}

TEST_F(WrittenStack, NeedsOneWholeFrameForEachLed) {
  StackWriter writer(OutputFile(path), microscope);
  append_frames(writer, 2);
  EXPECT_THROW(writer.append(std::vector<std::uint16_t>(5)), std::logic_error);
  EXPECT_THROW(writer.finish(), std::logic_error);
  EXPECT_THROW(append_frames(writer, 2), std::logic_error);
  EXPECT_FALSE(exists(path));
}

TEST_F(WrittenStack, RefusesWhatTheLayoutCannotHold) {
  const auto refusal = [&] { return error_of([&] { const StackWriter writer(OutputFile(path), microscope); }); };
  microscope.leds.clear();
  EXPECT_THAT(refusal(), says("empty"));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace fpmkit
