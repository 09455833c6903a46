#pragma once

#include <chrono>

#include "reconstruction/solve/solve_batch.hpp"

namespace fpmkit {

/// Shows a caller the tiles that are being solved, in a small share of the time.
class Glimpses {
 public:
  /// Both must outlive it.
  Glimpses(const Plan& plan, const Progress& progress) : plan_(plan), progress_(progress) {}

  /// Does nothing if the caller wants none, or had one lately.
  void offer(TileRange tiles, const SweepState& state);

 private:
  const Plan& plan_;
  const Progress& progress_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace fpmkit
