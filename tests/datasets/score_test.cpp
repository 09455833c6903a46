#include "datasets/score.hpp"

#include <numbers>

#include "datasets/random.hpp"
#include "reconstruction/reconstruct.hpp"
#include "tests/datasets/ideal.hpp"
#include "tests/io/failures.hpp"

namespace fpmkit {
namespace {

constexpr double pixel_m = 1.625e-6;

/// Lies well inside the band of 3 x 3 LEDs, which ends at a period of two pixels.
Transmittance coarse_pattern(Point place_m) {
  return {0.8 + 0.1 * std::cos(turn_rad * place_m.row / (5 * pixel_m)),
          0.3 * std::sin(turn_rad * place_m.column / (11 * pixel_m))};
}

class Scoring : public IdealMicroscope {
 protected:
  Scoring() { settings.frame = {48, 56}; }

  /// Scores the coarse pattern, after `spoil(value, pixel)`, against a truth with finer detail as well.
  template <class Spoil>
  Score score(int upsample, Spoil spoil) const {
    const Simulation simulation = simulate([](Point place_m) {
      Transmittance value = coarse_pattern(place_m);
      value.amplitude += 0.05 * std::cos(turn_rad * place_m.column / (1.2 * pixel_m));
      return value;
    });
    Image<float> amplitude({settings.frame.rows * upsample, settings.frame.columns * upsample}), phase = amplitude;
    for (int row = 0; row < amplitude.extent.rows; ++row) {
      for (int column = 0; column < amplitude.extent.columns; ++column) {
        const Point pixel{double(row) / upsample, double(column) / upsample};
        Transmittance value = coarse_pattern(simulation.info().microscope.place_m(pixel));
        spoil(value, pixel);
        amplitude(row, column) = float(value.amplitude);
        phase(row, column) = float(std::remainder(value.phase_rad, turn_rad));
      }
    }
    return score_against_truth(amplitude, phase, upsample, simulation.truth(), *backend);
  }
};

TEST_F(Scoring, ForgivesBrightnessPistonTiltBorderAndDetailBeyondTheBand) {
  for (const int upsample : {1, 2, 7}) {
    const Score found = score(upsample, [](Transmittance& value, Point pixel) {
      value.amplitude *= pixel.row < 8 ? 0 : 140;
      value.phase_rad += 3 + 0.4 * pixel.row - 0.25 * pixel.column;
    });
    EXPECT_GT(found.amplitude_psnr_db, 55) << upsample;
    EXPECT_LT(found.phase_rms_rad, 0.002) << upsample;
  }
}

TEST_F(Scoring, MeasuresKnownNoise) {
  Random random{3};
  const Score found = score(3, [&](Transmittance& value, Point) {
    random = random[0];
    value.amplitude += 0.01 * random[1].normal();
    value.phase_rad += 0.1 * random[2].normal();
  });
  EXPECT_NEAR(found.amplitude_psnr_db, 40, 0.3);
  EXPECT_NEAR(found.phase_rms_rad, 0.1, 0.003);
  EXPECT_NEAR(found.fine_phase_rms_rad, 0.1, 0.003);
}

TEST_F(Scoring, FineDetailIgnoresASmoothError) {
  const Score found = score(2, [](Transmittance& value, Point pixel) {
    value.phase_rad += 0.2 * std::cos(turn_rad * (pixel.column - 27.75) / 40);
  });
  EXPECT_NEAR(found.phase_rms_rad, 0.2 / std::numbers::sqrt2, 0.003);
  EXPECT_LT(found.fine_phase_rms_rad, 0.03);
}

TEST_F(Scoring, RefusesAResultOfAnotherSize) {
  const Image<float> small({10, 10});
  const Simulation simulation = simulate();
  EXPECT_THAT(error_of([&] { score_against_truth(small, small, 2, simulation.truth(), *backend); }), says("96 x 112"));
  EXPECT_THAT(error_of([&] { score_against_truth(small, small, 2, simulation.truth(), *backend, 24); }),
              says("border"));
}

TEST_F(Scoring, TheSolverRecoversASimulatedChart) {
  settings = {.frame = {48, 48}, .board = {.leds_per_side = 7}};
  const Simulation simulation = simulate();
  MemoryResult result;
  reconstruct(simulation, {.upsample = 3}, *backend, result);
  const Score found = score_against_truth(result.amplitude, result.phase, 3, simulation.truth(), *backend);
  EXPECT_GT(found.amplitude_psnr_db, 28);
  EXPECT_LT(found.fine_phase_rms_rad, 0.08);
}

}  // namespace
}  // namespace fpmkit
