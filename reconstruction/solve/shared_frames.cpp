#include "reconstruction/solve/shared_frames.hpp"

#include <algorithm>

namespace fpmkit {

void pool_facts(std::span<const int> sharers, std::span<FrameFacts> frames) {
  FrameFacts pooled = frames[sharers.front()];
  pooled.shared = true;
  for (const int frame : sharers) {
    pooled.inside = std::max(pooled.inside, frames[frame].inside);
    pooled.usable = pooled.usable && frames[frame].usable;
  }
  for (const int frame : sharers) frames[frame] = pooled;
}

void share_out(std::span<Exposure> sharers, float pupil_radius) {
  const auto gap = [&](Index a, Index b) {
    return float(std::hypot(a.row - b.row, a.column - b.column)) / pupil_radius;
  };
  float undiffracted = 0;
  for (const Exposure& exposure : sharers) undiffracted += gap(exposure.centre, {}) < 1 ? exposure.brightness : 0;
  for (Exposure& exposure : sharers) {
    // Sharers step from the same spectrum, so where their discs overlap their steps would add up.
    float crowd = 0;
    for (const Exposure& other : sharers)
      crowd += std::max(1 - std::pow(gap(exposure.centre, other.centre) / 2, 2.f), 0.f);
    // In dark field a pixel's error is split among them, which leaves room for a longer step.
    exposure.weight *= (undiffracted > 0 || sharers.size() < 3 ? 1 : 1.5f) / crowd;
    exposure.share = undiffracted > 0 ? exposure.brightness / undiffracted : 1 / float(sharers.size());
  }
}

}  // namespace fpmkit
