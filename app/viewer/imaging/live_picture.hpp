#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "app/viewer/imaging/pyramid.hpp"
#include "reconstruction/core/glimpse.hpp"

namespace fpmkit::viewer {

/// A solve as it stands. What has not been reached is transparent.
struct LivePicture {
  std::shared_ptr<Pyramid> amplitude, phase;
  std::vector<float> residual_per_sweep;
  bool is_draft = false;  ///< of the stated geometry, while calibration runs
};

/// Pastes a solve's glimpses into one picture of bounded size.
class LiveMosaic {
 public:
  /// Returns the picture as often as that takes a small share of the solver's time.
  std::optional<LivePicture> add(const Glimpse& glimpse);

 private:
  Image<float> amplitude_, phase_;
  std::chrono::steady_clock::time_point next_picture_;
};

}  // namespace fpmkit::viewer
