#include "app/pipeline/calibrate_file.hpp"
#include "app/pipeline/denoise_file.hpp"
#include "app/pipeline/import_file.hpp"
#include "app/pipeline/inspect_file.hpp"
#include "datasets/simulator.hpp"
#include "io/stack_reader.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"
#include "tests/inputs/inputs.hpp"
#include "tests/io/stack_file.hpp"

namespace fpmkit {
namespace {

using testing::FieldsAre;

class Import : public InputTest {
 protected:
  static void expect_same(const FrameSource& stack, const FrameSource& original) {
    const StackInfo &a = stack.info(), &b = original.info();
    const Optics& optics = b.microscope.optics;
    EXPECT_THAT(a.microscope.optics,
                FieldsAre(optics.wavelength_m, optics.numerical_aperture, optics.camera_pixel_m, optics.magnification));
    EXPECT_EQ(std::tie(a.pixel_type, a.saturation, a.mask), std::tie(b.pixel_type, b.saturation, b.mask));
    const CameraRecord own = a.camera ? *a.camera : CameraRecord{}, other = b.camera ? *b.camera : CameraRecord{};
    EXPECT_EQ(std::tie(own.dark.pixels, own.flat.pixels, own.exposures_s),
              std::tie(other.dark.pixels, other.flat.pixels, other.exposures_s));
    ASSERT_EQ(a.frame_count(), b.frame_count());
    for (int i = 0; i < a.frame_count(); ++i) {
      const Led& led = b.microscope.leds[i];
      EXPECT_THAT(a.microscope.leds[i], FieldsAre(led.position_m, led.height_m, 1, led.group));
      EXPECT_EQ(pixels_of(stack, i), pixels_of(original, i));
    }
  }

  void expect_nothing_lost(const Input& input) const {
    const Capture original = import_file({input, output, true}),
                  back = open_as_recorded({.paths = {output}, .profile = input.profile});
    ASSERT_EQ(back.channels.size(), original.channels.size());
    for (std::size_t i = 0; i < back.channels.size(); ++i) expect_same(*back.channels[i], *original.channels[i]);
  }

  /// A simulated stack, saved as a camera would, and its setup.
  Input simulated(int samples) const {
    SimulationSettings settings;
    settings.frame = {48, 48};
    settings.board.leds_per_side = 5;
    const Simulation simulation(settings, shared_cpu_backend());
    const Microscope& microscope = simulation.info().microscope;
    std::vector<Picture> pictures(25, {settings.frame, samples});
    for (int i = 0; i < 25; ++i) {
      for (const float value : pixels_of(simulation, i))
        pictures[i].values.insert(pictures[i].values.end(), samples, std::uint16_t(value));
    }
    std::string list = "x_m,y_m,z_m\n";
    for (const Led& led : microscope.leds)
      list += fmt::format("{},{},{}\n", led.position_m.column, led.position_m.row, led.height_m);
    write_file(folder / "leds.csv", list);
    return {.paths = {stack_of(pictures)},
            .setup = {{"wavelength", samples == 3 ? "540, 532, 525" : "532"},
                      {"pixel", "6.5"},
                      {"magnification", "4"},
                      {"na", "0.1"},
                      {"leds", folder / "leds.csv"}}};
  }

  std::filesystem::path output = folder / "stack.h5";
};

TEST_F(Import, AnOrdinaryStackBecomesAPlainExchangeFile) {
  expect_nothing_lost({.paths = {stack_of(random_pictures(6))}, .setup = scope({{"saturation", "4095"}})});
  EXPECT_THAT(load(output, "encoder").shape, ElementsAre(6, 2));
  visit(output, H5F_ACC_RDONLY, [](hid_t root) {
    H5G_info_t group{};
    H5Gget_info(root, &group);
    EXPECT_EQ(group.nlinks, 6);
  });
  EXPECT_THAT(error_of([&] { import_file({{.paths = {output}}, output, true}); }), says("input"));
}

TEST_F(Import, KeepsADomesHeightsAndStoresAMultiplexedFrameOnce) {
  const std::vector<Picture> pictures = random_pictures(6);
  Input input{
      .paths = {stack_of(pictures)},
      .setup = scope({{"leds", "frame,x,y,z\n0,0,0,70\n1,20,0,35\n2,4,4,70\n1,-20,0,35\n"}, {"exposures", "1,8"}})};
  expect_nothing_lost(input);
  EXPECT_THAT(load(output, "ptychogram").shape, ElementsAre(6, 7, 10));
  EXPECT_THAT(load(output, "led_frames").values, ElementsAre(0, 1, 2, 3, 4, 5, 2, 3));
  EXPECT_NEAR(load(output, "encoder").values.at(5), 0.04, 1e-12);
  EXPECT_EQ(pixels_of(*open_stack(output), 7), pixels_of(pictures[3]));
}

TEST_F(Import, KeepsAMosaicsColoursAndAProfileIsNotAppliedTwice) {
  stack_of(random_pictures(2, {7, 10}, 1, 8, 5), "dark.tif");
  write_file(folder / "scope.toml", setup_text(scope({{"wavelength", "630 532 475"},
                                                      {"bayer", "grbg"},
                                                      {"values", "2.2"},
                                                      {"dark", "dark.tif"},
                                                      {"saturation", "250"},
                                                      {"dataset", "raw"},
                                                      {"exposures", "1,8"}})));
  expect_nothing_lost({.paths = {stack_of(random_pictures(12, {7, 10}, 1, 8))}, .profile = folder / "scope.toml"});
  EXPECT_THAT(load(output, "wavelength").values, ElementsAre(532e-9));
  EXPECT_THAT(load(output, "red/pixel_mask").values, ElementsAre(0, 1, 0, 0));
}

TEST_F(Import, AProfilePutsTheLedsOfAStackAndOfItsImportInOnePlace) {
  save_mat(folder / "a.mat", {mat_frames("imlow_HDR", random_pictures(6)), {"yint", {0.5}}, {"theta", {3}}},
           MatStyle::plain);
  write_file(folder / "scope.toml", setup_text(scope({{"slide", "1mm"}})));
  expect_nothing_lost({.paths = {folder / "a.mat"}, .profile = folder / "scope.toml"});

  import_file({{.paths = {stack_of(random_pictures(6))}, .setup = scope()}, folder / "dry.h5"});
  write_file(folder / "scope.toml", setup_text({{"slide", "1mm"}, {"height", "60mm"}}));
  expect_nothing_lost({.paths = {folder / "dry.h5"}, .profile = folder / "scope.toml"});
}

TEST_F(Import, AProfileForBracketsServesTheirDenoisedStack) {
  write_file(folder / "scope.toml", setup_text(scope({{"exposures", "1,8"}, {"na", "0.1"}})));
  denoise_file({{.paths = {stack_of(random_pictures(12, {32, 32}))}, .profile = folder / "scope.toml"}, output});
  EXPECT_EQ(open_input({.paths = {output}, .profile = folder / "scope.toml"}).channels[0]->info().frame_count(), 6);
}

TEST_F(Import, CalibrationWritesAProfileThatSufficesAlone) {
  const Input input = simulated(1);
  calibrate_file({.input = input, .profile = folder / "scope.toml"});
  const Capture stated = open_input(input);
  remove(folder / "leds.csv");
  const Capture capture = open_input({.paths = input.paths, .profile = folder / "scope.toml"});
  EXPECT_TRUE(capture.profile);
  expect_same(*capture.channels.at(0), *stated.channels[0]);
}

TEST_F(Import, ColoursAreAllInspectedAndDenoised) {
  const Input input = simulated(3);
  EXPECT_THAT(inspect_file(input, {}).findings.at(0).message, says("three colours", "532 nm"));
  EXPECT_EQ(denoise_file({input, output}).frames, 75);
  const Capture clean = open_input({.paths = {output}});
  EXPECT_EQ(microscope_of(clean, 2).optics.wavelength_m, 525e-9);
  EXPECT_TRUE(clean.channels[2]->info().noise_before_cleaning);
}

TEST(PublicData, AsSavedWithAShippedProfileEqualsItsExchangeFile) {
  const char* const place = std::getenv("FPMKIT_DATA_DIR");
  if (place == nullptr || !std::filesystem::exists(place)) GTEST_SKIP() << "FPMKIT_DATA_DIR holds no real stacks";
  const std::filesystem::path data = place;
  for (const auto& [saved, profile, exchange] : {std::tuple{"zuo_usaf", "zuo_usaf", "zuo_usaf.h5"},
                                                 {"uconn_blood_rgb", "uconn_blood", "uconn_blood_green.h5"}}) {
    const Capture capture =
        open_input({.paths = {data / "as_saved" / saved}, .setup = {{"order", "auto"}}, .profile = profile});
    const FrameSource& stack = *capture.channels[capture.channels.size() / 2];
    const std::unique_ptr<FrameSource> expected = open_stack(data / exchange);
    ASSERT_EQ(stack.info().frame_count(), expected->info().frame_count());
    const float gain = std::ranges::max(pixels_of(*expected, 0)) / std::ranges::max(pixels_of(stack, 0));
    for (int i = 0; i < stack.info().frame_count(); ++i) {
      const Point direction = expected->info().microscope.leds[i].direction();
      ASSERT_THAT(stack.info().microscope.leds[i].direction(), is_near(direction.row, direction.column));
      const float pixel = pixels_of(*expected, i)[1234];
      ASSERT_NEAR(gain * pixels_of(stack, i)[1234], pixel, 1e-5 * pixel);
    }
  }
}

}  // namespace
}  // namespace fpmkit
