#include <gmock/gmock.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include "datasets/plane.hpp"
#include "tests/datasets/ideal.hpp"

namespace fpmkit {
namespace {

using testing::Each;
using testing::FloatNear;
using Imaging = IdealMicroscope;

constexpr double wavelength_m = 532e-9;

/// A phase ramp whose whole spectrum lies at +na / wavelength.
Specimen prism(Point na) {
  return [na](Point place_m) { return Transmittance{1, turn_rad * dot(na, place_m) / wavelength_m}; };
}

/// Amplitude fringes with a crest on the optical axis.
Specimen fringes(Point na) {
  return [na](Point place_m) { return Transmittance{0.6 + 0.3 * std::cos(prism(na)(place_m).phase_rad)}; };
}

/// Expects each pixel of a frame to hold `intensity(place_m)`, within half a percent of the bright field.
template <class Intensity>
void expect_picture(const Simulation& simulation, int frame, Intensity intensity) {
  const Microscope& microscope = simulation.info().microscope;
  const Image<float> found = read_image(simulation, frame, whole(microscope.frame));
  for (int row = 0; row < found.extent.rows; ++row) {
    for (int column = 0; column < found.extent.columns; ++column) {
      ASSERT_NEAR(found(row, column) / simulation.settings().camera.photons,
                  intensity(microscope.place_m({double(row), double(column)})), 0.005)
          << "frame " << frame << ", pixel " << row << ", " << column;
    }
  }
}

/// Expects a frame to be bright where the LED lies within the objective's NA of `deflection`, and otherwise dark.
void expect_bright_round(const Simulation& simulation, Point deflection) {
  for (int frame = 0; frame < simulation.info().frame_count(); ++frame) {
    const bool bright = distance(simulation.truth().microscope.leds[frame].direction(), deflection) < 0.1;
    expect_picture(simulation, frame, [&](Point) { return bright ? simulation.truth().brightness[frame] : 0; });
  }
}

TEST_F(Imaging, AnEmptySlideIsBrightInsideTheApertureAndDarkOutside) {
  settings.board.pitch_m = 10e-3;
  settings.aberration_rad = 0.3;
  expect_bright_round(simulate(), {0, 0});
}

TEST_F(Imaging, AFrameHoldsTheFrequenciesOnItsLedsSide) {
  settings.board.pitch_m = 15e-3;
  const Simulation simulation = simulate(prism({0.22, -0.22}));
  expect_bright_round(simulation, {0.22, -0.22});
  constexpr int last_row_first_column = 6;
  EXPECT_THAT(frame_of(simulation, last_row_first_column).pixels, Each(FloatNear(photons, 50)));
}

TEST_F(Imaging, FramesFollowTheRealBoardAndNotTheStatedOne) {
  settings.board.pitch_m = 15e-3;
  settings.misalignment = {.shift_m = {15e-3, 0}, .brightness_scatter = 0.2};
  const Simulation simulation = simulate();
  expect_bright_round(simulation, {0, 0});
  EXPECT_EQ(simulation.info().microscope.leds[4].position_m, Point{});
  EXPECT_NEAR(frame_of(simulation, 1)(10, 10) / photons, simulation.truth().brightness[1], 0.005);
  EXPECT_NE(simulation.truth().brightness[1], 1);
}

TEST_F(Imaging, TheEdgeOfTheBrightFieldCrossesAWideFrame) {
  settings.frame = {4, 600};
  settings.board = {.leds_per_side = 1, .height_m = 10e-3};
  settings.misalignment.shift_m = {0, 10e-3 * std::tan(std::asin(0.1))};
  const Image<float> frame = frame_of(simulate(), 0);
  EXPECT_LT(frame(2, 0), 0.01 * photons);
  EXPECT_NEAR(frame(2, 599), photons, 0.15 * photons);
}

TEST_F(Imaging, PixelsAndTruthLieWhereTheMicroscopeSays) {
  const Specimen specimen = fringes({0.03, -0.05});
  const Simulation simulation = simulate(specimen);
  expect_picture(simulation, 4, [&](Point place_m) { return std::pow(specimen(place_m).amplitude, 2); });

  const Truth& truth = simulation.truth();
  ASSERT_EQ(truth.amplitude.extent, (Extent{21 * truth.upsample, 30 * truth.upsample}));
  EXPECT_DOUBLE_EQ(truth.pixel_m * truth.upsample, 1.625e-6);
  for (const Index pixel : {Index{0, 0}, Index{20, 7}}) {
    EXPECT_NEAR(truth.amplitude(pixel.row * truth.upsample, pixel.column * truth.upsample),
                specimen(truth.microscope.place_m({double(pixel.row), double(pixel.column)})).amplitude, 1e-6);
  }
}

TEST_F(Imaging, CoarsePixelsAverageSamplesRoundTheirCentres) {
  settings.optics.magnification = 1.5;
  const Specimen specimen = fringes({0.02, 0.04});
  for (const int asked : {1, 3}) {
    settings.camera.pixel_samples = asked;
    const int samples = std::max(2, asked);
    const auto offset_m = [&](int i) { return ((i + 0.5) / samples - 0.5) * settings.optics.pixel_m(); };
    expect_picture(simulate(specimen), 4, [&](Point place_m) {
      double sum = 0;
      for (int i = 0; i < samples * samples; ++i) {
        sum += std::pow(specimen(place_m + Point{offset_m(i / samples), offset_m(i % samples)}).amplitude, 2);
      }
      return sum / (samples * samples);
    });
  }
}

TEST_F(Imaging, FringesReverseAtHalfTheTalbotDistance) {
  constexpr double na = 0.06;
  settings.board = {.leds_per_side = 1, .height_m = 2};  // nearly a plane wave, which does not magnify
  settings.defocus_m = wavelength_m / (na * na);
  const Specimen specimen = fringes({0, na});
  expect_picture(simulate(specimen), 0, [&](Point place_m) { return std::pow(1.2 - specimen(place_m).amplitude, 2); });
}

TEST_F(Imaging, TheAberrationHasTheAskedSizeAndNoPistonOrTilt) {
  settings.aberration_rad = 0.7;
  const std::vector<double> terms = simulate().truth().zernike_rad;
  EXPECT_THAT(std::vector(terms.begin(), terms.begin() + 3), Each(0));
  EXPECT_NEAR(std::inner_product(terms.begin(), terms.end(), terms.begin(), 0.0), 0.49, 1e-12);
}

TEST_F(Imaging, TheStoredAberrationDelaysEachOrderOfFringes) {
  constexpr double rho = 0.6;
  settings.aberration_rad = 0.7;
  settings.board = {.leds_per_side = 1, .height_m = 2};
  const Simulation simulation = simulate(fringes({0, 0.1 * rho}));
  const std::vector<double>& c = simulation.truth().zernike_rad;
  // The OSA/ANSI terms along the columns' axis, where those with a sine vanish.
  const auto wavefront_rad = [&](double x) {
    const double s = x * x;
    return c[4] * std::sqrt(3) * (2 * s - 1) + c[5] * std::sqrt(6) * s +
           std::sqrt(8) * x * (c[8] * (3 * s - 2) + c[9] * s) + c[12] * std::sqrt(5) * (6 * s * s - 6 * s + 1) +
           std::sqrt(10) * s * (c[13] * (4 * s - 3) + c[14] * s);
  };
  expect_picture(simulation, 0, [&](Point place_m) {
    const double fringe_rad = prism({0, 0.1 * rho})(place_m).phase_rad;
    return std::norm(std::polar(0.6, wavefront_rad(0)) + std::polar(0.15, wavefront_rad(rho) + fringe_rad) +
                     std::polar(0.15, wavefront_rad(-rho) - fringe_rad));
  });
}

}  // namespace
}  // namespace fpmkit
