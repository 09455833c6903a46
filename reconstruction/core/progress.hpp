#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "reconstruction/core/error.hpp"

namespace fpmkit {

struct Glimpse;

/// How a long job tells its caller how far it is, and learns that it should stop.
struct Progress {
  /// Called on the job's own thread. `done` is the share of the whole job, and never falls.
  std::function<void(std::string_view stage, double done)> on_update;
  std::stop_token stop;
  /// If set, it is shown the picture as it sharpens, as often as costs little. Called on the job's own thread.
  std::function<void(const Glimpse&)> on_glimpse;

  void throw_if_stopped() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  /// For a step that takes this stretch of the job. This must outlive it.
  Progress part(double from, double to) const {
    return {[=, this](std::string_view stage, double done) { update(stage, from + (to - from) * done); }, stop,
            on_glimpse};
  }

  void update(std::string_view stage, double done) const {
    throw_if_stopped();
    if (on_update) on_update(stage, done);
  }
};

}  // namespace fpmkit
