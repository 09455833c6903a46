#pragma once

#include <complex>
#include <functional>
#include <vector>

#include "reconstruction/core/image.hpp"
#include "reconstruction/stages/device.hpp"

namespace fpmkit {

/// One tile with a random spectrum, pupil and frames, some pixels masked and one frame left out.
struct SweepCase {
  TileShape shape;
  StepSizes sizes;
  std::vector<Exposure> exposures;
  std::vector<Image<Code>> frames;
  Image<Complex> spectrum, pupil;
};

SweepCase random_sweep_case(int side, int binning, float pupil_radius, unsigned seed);

/// Runs `sweep` on the case, laid out as a sweeper asks, and expects what a double-precision direct transform gives.
/// A strip of 0 stands for whole rows.
void expect_matches_oracle(const SweepCase& tile, int strip, const std::function<Index(int)>& pixel_at,
                           const std::function<void(const BatchView&)>& sweep);

}  // namespace fpmkit
