#include "datasets/shipped_profiles.hpp"
#include "io/setup/lighting.hpp"
#include "io/setup/statements.hpp"
#include "tests/inputs/inputs.hpp"
#include "tests/io/stack_file.hpp"

namespace fpmkit {
namespace {

using StatedSetup = InputTest;

TEST_F(StatedSetup, TakesUnitsAsPeopleTypeThem) {
  for (const char* text : {"6.5um", " 6.5 µm ", "6,5 μm", "6.5", "6.5e-6", "6500 NM", "0.0065mm", "6.5 microns"}) {
    EXPECT_DOUBLE_EQ(parse_camera_pixel_m(text), 6.5e-6) << text;
  }
  EXPECT_EQ(parse_height_m("7cm"), 0.07);
  EXPECT_EQ(parse_magnification("4×"), 4);
  EXPECT_EQ(parse_exponent("4/3"), 4.0 / 3);
  for (const char* text : {"0.532", "532mm", "-532nm", "532 furlongs", "nan", "green", "532nm 630nm"}) {
    EXPECT_THAT(error_of([&] { scope({{"wavelength", text}}); }), says("wavelength cannot be", text, "532nm"));
  }
  EXPECT_THAT(error_of([] { scope({{"lambda", "532"}}); }), says("lambda", "wavelength"));
  for (const SetupSpec& spec : setup_table()) EXPECT_NO_THROW(spec.check(spec.example)) << spec.key;
}

TEST_F(StatedSetup, AllThatIsMissingIsNamedWithAProfileThatWorksOnceFilledIn) {
  Input input{.paths = {stack_of(random_pictures(6))}, .setup = {{"wavelength", "532nm"}, {"order", "rows"}}};
  try {
    open_input(input);
    FAIL();
  } catch (const IncompleteSetup& error) {
    EXPECT_THAT(error.missing_keys, ElementsAre("pixel", "magnification", "board", "pitch", "height"));
    EXPECT_EQ(error.known, input.setup);
    EXPECT_EQ(error.frame_count, 6);
    EXPECT_EQ(error.frame, (Extent{7, 10}));
    std::string profile = std::string(error.what()).substr(std::string(error.what()).find("[setup]"));
    for (const std::string& key : error.missing_keys)
      profile.insert(profile.find(key + " = \"") + key.size() + 4, scope().at(key));
    write_file(folder / "scope.toml", profile);
  }
  const Capture capture = open_input({.paths = input.paths, .profile = folder / "scope.toml"});
  EXPECT_EQ(capture.setup, scope());
  EXPECT_EQ(capture.profile.has_value(), false);
  EXPECT_THAT(capture.files, testing::Contains(folder / "scope.toml"));
}

TEST_F(StatedSetup, FlagsOverrideTheProfileWhichOverridesTheFile) {
  StackFile file;
  file.fields["wavelength"].values = {532};
  file.fields["encoder"] = {{3, 2}};
  file.save();
  write_file(folder / "scope.toml",
             "[Setup]\nWavelength = 630\nheight = '8 cm'\nna = 0.2\nleds = 'absent.csv'\n[board]\ntransposed = true");
  const Capture capture = open_input({.paths = {file.path},
                                      .setup = {{"height", "90"}, {"board", "1x4"}, {"pitch", "2"}},
                                      .profile = folder / "scope.toml"},
                                     {.numerical_aperture = 0.3});
  EXPECT_THAT(microscope_of(capture).optics, testing::FieldsAre(630e-9, 0.3, 6.5e-6, 4));
  EXPECT_THAT(microscope_of(capture).leds.at(3), testing::FieldsAre(is_near(0, 3e-3), 0.09, 1, -1));
  EXPECT_TRUE(capture.profile.value_or(Profile{}).orientation.transposed);
}

TEST_F(StatedSetup, AProfileReadsOnlyFilesInItsOwnFolder) {
  create_directory(folder / "scope");
  write_file(folder / "scope/leds.csv", "x,y\n0,0\n4,0\n");
  write_file(folder / "leds.csv", "x,y\n0,0\n4,0\n");
  create_symlink(folder / "leds.csv", folder / "scope/link.csv");
  const auto naming = [&](const std::string& name) {
    write_file(folder / "scope/a.toml", "[setup]\nleds = '" + name + "'");
    return stated_setup({.profile = folder / "scope/a.toml"});
  };
  EXPECT_EQ(expected_frame_count(naming("leds.csv")), 2);
  for (const std::string& name :
       {std::string("../leds.csv"), std::string("link.csv"), (folder / "leds.csv").string()}) {
    EXPECT_THAT(error_of([&] { naming(name); }), says("a.toml", "out of the profile's folder", "--leds"));
  }
}

TEST_F(StatedSetup, AProfilesMistakeIsNamedByItsLine) {
  EXPECT_THAT(error_of([] { parse_profile("[setup]\n\npixel = '6.5 mm'"); }), says("line 3", "pixel", "0.4 to 100 um"));
  EXPECT_THAT(error_of([] { parse_profile("[setup]\npixel = 6.5um"); }), says("line 2", "quotes"));
  EXPECT_THAT(error_of([] { parse_profile("[setup]\npixle = 6.5"); }), says("line 2", "pixle", "pixel"));
  EXPECT_THAT(error_of([] { open_profile("zuo"); }), says("zuo_usaf"));
}

TEST_F(StatedSetup, SurvivesInAProfileWhateverItsText) {
  const Statements setup = scope({{"leds", "\n# \"'''\\ é\"\"\"\r\nx,y\n0,0\n"}, {"dataset", "a\"\\b"}});
  EXPECT_EQ(parse_profile(setup_text(setup)).setup, setup);
}

TEST_F(StatedSetup, ShippedProfilesLeaveTheCalibrationToBeFound) {
  const std::map<std::string_view, int> frames{
      {"elfpie_usaf", 64}, {"thu_ring", 93}, {"uconn_blood", 225}, {"zuo_usaf", 121}};
  for (const auto& [name, text] : shipped_profiles()) {
    EXPECT_EQ(expected_frame_count(open_profile(name).setup), frames.at(name));
    EXPECT_FALSE(open_profile(name).calibration);
  }
}

TEST_F(StatedSetup, BracketsRepeatEachLedInTurnOrInPasses) {
  Input input{.paths = {stack_of(random_pictures(12))}, .setup = scope()};
  EXPECT_THAT(refusal(input), says("12 frames", "6 LEDs", "--exposures"));
  input.setup["exposures"] = "1, 10, 100 ms";
  EXPECT_THAT(refusal(input), says("12 frames", "take 18"));
  input.setup["exposures"] = "1ms, 1s";
  const Capture in_turn = open_as_recorded(input);
  EXPECT_THAT(microscope_of(in_turn).leds.at(7).position_m, is_near(2e-3, -4e-3));
  EXPECT_EQ(in_turn.channels[0]->info().camera->exposures_s.at(7), 1);
  input.setup["exposures"] = "1 1 1 1 1 1 5 5 5 5 5 5";
  EXPECT_THAT(microscope_of(open_as_recorded(input)).leds.at(7).position_m, is_near(-2e-3, 0));
}

}  // namespace
}  // namespace fpmkit
