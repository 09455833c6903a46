#include "calibration/drift/sightings.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {

double Sighting::unexplained() const { return std::max(1 - std::pow(std::max(flow.correlation, 0.0), 2), 1e-4); }

double Sighting::trust() const {
  // What the model always misses is no noise, and does not average away. Nor are neighbouring pixels independent.
  constexpr double least_unexplained = 0.02, pixels_per_speckle = 15;
  return weight * std::pow(1 - unexplained(), 2) / (unexplained() + least_unexplained) / pixels_per_speckle;
}

std::vector<Sighting> sight_frames(const FramePrediction& prediction, const FrameSource& captured,
                                   std::span<const int> frames, std::span<const Point> drift_px) {
  std::vector<Sighting> sightings(frames.size());
  tbb::parallel_for(std::size_t(0), frames.size(), [&](std::size_t i) {
    const int frame = frames[i];
    const Exposure& exposure = *std::ranges::find(prediction.exposures, frame, &Exposure::frame);
    sightings[i] = {.frame = frame, .weight = exposure.weight};
    if (exposure.weight == 0) return;
    sightings[i].flow = find_small_flow(
        prediction.frame(exposure, drift_px.empty() ? Point{} : drift_px[frame]),
        with_gaps_filled(read_image(captured, frame, prediction.region()), cpu_operators()), cpu_operators());
  });
  return sightings;
}

}  // namespace fpmkit
