#include "calibration/calibrate.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "calibration/calibrated_stack.hpp"
#include "calibration/resolution.hpp"
#include "datasets/phantoms/patterns.hpp"
#include "tests/support/small_stack.hpp"

namespace fpmkit {
namespace {

using testing::Contains;
using testing::HasSubstr;

SimulationSettings scene(std::uint64_t seed = 1) { return small_scene({96, 96}, seed); }

double worst_direction_error(const Calibration& calibration, const FrameSource& stated, const SmallStack& stack) {
  const Microscope found = apply_profile(calibration.profile, stated.info().microscope);
  double worst = 0;
  for (std::size_t i = 0; i < found.leds.size(); ++i) {
    worst =
        std::max(worst, distance(found.leds[i].direction(), stack.simulation.truth().microscope.leds[i].direction()));
  }
  return worst;
}

MemoryStack restated(SmallStack& stack, const Microscope& microscope) {
  MemoryStack frames(microscope);
  for (int i = 0; i < frames.info().frame_count(); ++i) frames.frame(i) = stack.frames.frame(i);
  return frames;
}

TEST(Calibration, LeavesACorrectBoardAlone) {
  const SmallStack stack(scene());
  const Calibration calibration = calibrate(stack.frames, {}, cpu());
  EXPECT_EQ(worst_direction_error(calibration, stack.frames, stack), 0);
  EXPECT_EQ(calibration.profile.pose.numerical_aperture, 0.1);
  EXPECT_EQ(calibration.profile.response_exponent, 1);
  EXPECT_TRUE(calibration.profile.brightness.empty());
}

TEST(Calibration, FindsAMisplacedBoardInEveryOrientation) {
  SimulationSettings settings = scene(2);
  settings.misalignment = {{3e-3, -2e-3}, 0.15, -0.08, 0.15};
  const SmallStack stack(settings);
  for (int flips = 0; flips < 8; ++flips) {
    const CalibratedStack misstated(stack.frames, {{(flips & 1) != 0, (flips & 2) != 0, (flips & 4) != 0}});
    const Calibration calibration = calibrate(misstated, {}, cpu());
    EXPECT_LT(worst_direction_error(calibration, misstated, stack), 0.0015) << flips;
    EXPECT_TRUE(calibration.sign_is_settled);
    EXPECT_NEAR(calibration.profile.pose.rotation_rad, 0.15, 4 * calibration.uncertainty.rotation_rad);
    const std::vector<double>&found = calibration.profile.brightness, &truth = stack.simulation.truth().brightness;
    EXPECT_NEAR(found.at(10) / found.at(24), truth[10] / truth[24], 0.05);
  }
}

/// Their circles are faint, and suggest too high a board. A solve with that board says little of the sign.
TEST(Calibration, FindsTheHeightAndTheSignFromClearDroplets) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    SimulationSettings settings = small_scene({128, 128}, seed);
    settings.board = {.leds_per_side = 9, .height_m = 0.08};
    settings.aberration_rad = 0.45;
    settings.misalignment.height_error = 0.03;
    const Simulation simulation(settings, cpu(), [random = random_for(RandomUse::specimen, seed)](Point place_m) {
      const phantoms::Site site = phantoms::nearest_site(random, place_m, 28e-6);
      const double rise = 1 - std::pow(length(site.offset) / site.random[0].between(3e-6, 9e-6), 2);
      return Transmittance{1, 2.5 * std::max(rise, 0.0) + 0.1 * phantoms::texture(random[1], place_m, 8e-6, 0.4e-6)};
    });
    const MemoryStack frames = MemoryStack::copy_of(simulation);
    const bool turned = seed % 2 == 0;
    const CalibratedStack stated(frames, {{.rows_reversed = turned, .columns_reversed = turned}});
    const Calibration calibration = calibrate(stated, {}, cpu());
    EXPECT_EQ(calibration.profile.orientation.rows_reversed, turned) << seed;
    EXPECT_TRUE(calibration.sign_is_settled) << seed;
    EXPECT_NEAR(calibration.profile.pose.height_change, 0.03, 0.003) << seed;
  }
}

TEST(Calibration, FindsAFarFocusAndAnUnstatedAperture) {
  SimulationSettings settings = scene(3);
  settings.aberration_rad = 0;
  settings.defocus_m = -200e-6;
  SmallStack stack(settings);
  Microscope microscope = stack.frames.info().microscope;
  microscope.optics.numerical_aperture = 0;
  const MemoryStack frames = restated(stack, microscope);

  const Calibration calibration = calibrate(frames, {}, cpu());
  EXPECT_NEAR(calibration.profile.pose.numerical_aperture, 0.1, 0.001);
  const MemoryResult result = solve(CalibratedStack(frames, calibration.profile));
  EXPECT_NEAR(result.report.tiles[0].defocus_m, -200e-6, 4e-6);
  EXPECT_GT(stack.score(result).amplitude_psnr_db, 35);
}

TEST(Calibration, FindsTheTiltOfABoardAndThePoseOfADome) {
  SimulationSettings settings = scene(6);
  settings.board.leds_per_side = 11;
  SmallStack stack(settings);
  for (const bool dome : {false, true}) {
    Microscope microscope = stack.frames.info().microscope;
    for (Led& led : microscope.leds) {
      // Moving an LED along its own ray leaves its frame as it is.
      const double factor = dome ? led.height_m / std::hypot(length(led.position_m), led.height_m) : 1;
      led = {factor * led.position_m, factor * led.height_m};
    }
    const MemoryStack frames =
        restated(stack, apply_profile({.pose = {{1e-3, -2e-3}, 0.06, 0.04, {0.04, -0.03}}}, microscope));
    const Calibration calibration = calibrate(frames, {}, cpu());
    EXPECT_LT(worst_direction_error(calibration, frames, stack), 0.001) << dome;
    EXPECT_NEAR(length(calibration.profile.pose.tilt_rad), 0.05, 0.01) << dome;
  }
}

TEST(Calibration, SeesThatFramesHoldAmplitude) {
  SimulationSettings settings = scene(4);
  settings.camera.dark_level = 10;
  const SmallStack stack(settings);
  const CalibratedStack amplitudes(stack.frames, {.response_exponent = 0.5});
  EXPECT_NEAR(calibrate(amplitudes, {}, cpu()).profile.response_exponent, 2, 0.1);
}

TEST(Calibration, FindsThatDarkFieldFramesWereExposedLonger) {
  for (const float factor : {3.f, 20.f}) {
    SmallStack stack(scene(7));
    const std::vector<Led>& leds = stack.frames.info().microscope.leds;
    for (int frame = 0; frame < std::ssize(leds); ++frame) {
      if (length(leds[frame].direction()) < 0.1) continue;
      for (float& value : stack.frames.frame(frame).pixels) value = 100 + factor * (value - 100);
    }
    const Profile profile = calibrate(stack.frames, {}, cpu()).profile;
    EXPECT_NEAR(profile.brightness.at(10), factor, 0.1 * factor);
    EXPECT_GT(stack.score(solve(CalibratedStack(stack.frames, profile))).amplitude_psnr_db, 37);
  }
}

TEST(Calibration, FindsAMisplacedBoardUnderMultiplexing) {
  SimulationSettings settings = scene(8);
  settings.board.multiplex = 4;
  settings.misalignment = {{0.5e-3, -0.4e-3}, 0.06, -0.03};
  const SmallStack stack(settings);
  EXPECT_LT(worst_direction_error(calibrate(stack.frames, {}, cpu()), stack.frames, stack), 0.002);
}

TEST(Calibration, MovesASingleLedThatIsOutOfLine) {
  const SmallStack stack(scene(5));
  Profile bent{.led_offsets_m = std::vector<Point>(49)};
  for (const int led : {9, 17, 40}) bent.led_offsets_m[led] = {0.3e-3, -0.2e-3};
  const CalibratedStack misstated(stack.frames, bent);
  const double uncorrected = worst_direction_error({}, misstated, stack);
  EXPECT_LT(worst_direction_error(calibrate(misstated, {}, cpu()), misstated, stack), uncorrected / 2);
}

TEST(Calibration, SaysThatAnEmptySlideCannotBeCalibrated) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    SimulationSettings settings = scene(seed);
    settings.phantom = Phantom::blank;
    if (seed == 2) settings.camera.photons = 100;
    if (seed == 3) settings.misalignment = {{2e-3, -1.3e-3}, 0.1};
    const SmallStack stack(settings);
    const Calibration calibration = calibrate(stack.frames, {}, cpu());
    EXPECT_FALSE(calibration.succeeded);
    EXPECT_THAT(calibration.notes, Contains(AllOf(HasSubstr("cannot calibrate"), HasSubstr("empty"))));
    EXPECT_EQ(worst_direction_error(calibration, stack.frames, stack), worst_direction_error({}, stack.frames, stack));
  }
}

TEST(Calibration, WorksCoarselyOnTinyFrames) {
  SimulationSettings settings = small_scene({32, 32});
  settings.misalignment = {{1.5e-3, -1e-3}, 0.08, 0.05};
  const SmallStack stack(settings);
  EXPECT_LT(worst_direction_error(calibrate(stack.frames, {}, cpu()), stack.frames, stack), 0.01);
}

TEST(MeasuredResolution, IsCoarserInDimLight) {
  const auto period_m = [](double photons) {
    SimulationSettings settings = small_scene({64, 64});
    settings.camera.photons = photons;
    return measure_resolution_m(SmallStack(settings).frames, {}, cpu(), {});
  };
  const double bright = period_m(50'000), limit = 532e-9 / (0.1 + 12 / std::hypot(12, 65));
  EXPECT_NEAR(bright, limit, 0.05 * limit);
  EXPECT_GT(period_m(30), 1.2 * bright);
}

}  // namespace
}  // namespace fpmkit
