#pragma once

#include <optional>

#include "reconstruction/solve/steering.hpp"

namespace fpmkit {

/// The full sweeps of one tile: the pace halves whenever the error stops falling (Zuo, Sun and Chen 2016), and the tile
/// has converged when little pace is left.
class Schedule {
 public:
  explicit Schedule(std::optional<int> fixed_sweeps) : fixed_sweeps_(fixed_sweeps) {}

  /// The stride after a sweep that left this error.
  Stride advance(float error);
  bool finished() const;
  int sweeps() const { return sweeps_; }
  /// An estimate, for the time left.
  double share_done() const;

 private:
  std::optional<int> fixed_sweeps_;
  int sweeps_ = 0;
  float pace_ = 1, last_error_ = 0;
};

/// The smooth part of the phase shows only faintly in the frames, and takes far more sweeps than the detail. The inner
/// LEDs carry all that can be known of it, so short sweeps over them, with strong momentum, settle it cheaply.
namespace settling {
int sweeps(const Plan& plan);
/// The stride after so many of these sweeps.
Stride stride(int done, int total);
}  // namespace settling

/// The scope of a sweep over the first so many steps.
SweepScope scope_of(const Plan& plan, std::span<const Exposure> exposures, int steps);

}  // namespace fpmkit
