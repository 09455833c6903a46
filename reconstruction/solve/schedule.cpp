#include "reconstruction/solve/schedule.hpp"

#include <algorithm>
#include <cmath>

namespace fpmkit {
namespace {

/// The error rises and falls at first, while the outer frames fill in.
constexpr int unjudged_sweeps = 4, most_sweeps = 60;
constexpr float least_improvement = 0.01f, least_pace = 0.05f;

}  // namespace

Stride Schedule::advance(float error) {
  ++sweeps_;
  const bool stalled = sweeps_ > unjudged_sweeps && !(error < (1 - least_improvement) * last_error_);
  last_error_ = error;
  if (stalled) pace_ = std::max(pace_ / 2, least_pace);
  return {.pace = pace_,
          .momentum = sweeps_ >= 2 ? 0.75f : 0,
          .pupil_pace = 0.1f * pace_,
          .floor_pace = 0.5f,
          .brightness_pace = 0.5f};
}

bool Schedule::finished() const {
  return fixed_sweeps_ ? sweeps_ >= *fixed_sweeps_ : pace_ <= least_pace || sweeps_ >= most_sweeps;
}

double Schedule::share_done() const {
  constexpr int usual_sweeps = 20;
  return finished() ? 1 : double(sweeps_) / fixed_sweeps_.value_or(std::max(usual_sweeps, sweeps_ + 3));
}

namespace settling {

int sweeps(const Plan& plan) {
  if (!plan.options.refine || plan.options.update != UpdateRule::adaptive) return 0;
  // A larger tile has slower modes.
  return 40 * std::max(plan.shape.camera_side(), 96) / 128;
}

Stride stride(int done, int total) {
  return {.momentum = done == total ? 0 : std::min(0.97f, float(done - 1) / float(done + 2)),
          .pupil_pace = 0.2f,
          .floor_pace = 0.3f,
          .brightness_pace = 0.5f};
}

}  // namespace settling

SweepScope scope_of(const Plan& plan, std::span<const Exposure> exposures, int steps) {
  int farthest = 0;
  for (std::size_t first = 0; first < exposures.size(); first += plan.shape.exposures) {
    for (const Exposure& exposure : exposures.subspan(first, steps)) {
      farthest = std::max({farthest, std::abs(exposure.centre.row), std::abs(exposure.centre.column)});
    }
  }
  return {steps, farthest + plan.shape.reach()};
}

}  // namespace fpmkit
