#pragma once

#include <algorithm>
#include <filesystem>

#include "reconstruction/core/frame_source.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// What a job cannot avoid.
struct Work {
  double bytes = 0, operations = 0;
};

/// The best that this machine does, as measured.
struct Rates {
  double bytes_per_s = 0;       ///< of a copy in host memory on all cores, which is what the page cache allows
  double operations_per_s = 0;  ///< of multiply-adds between registers, each counted as two

  double floor_s(Work work) const { return std::max(work.bytes / bytes_per_s, work.operations / operations_per_s); }
};

Rates measure_rates(bool on_gpu);

/// The transforms of the sweeps that a result records, less the columns that the aperture leaves empty.
double solve_operations(const StackInfo& stack, const Report& report);

/// Calibration reads only a few sites and chooses its own sweeps. This is one sweep of one tile.
Work least_calibration(const StackInfo& stack);

}  // namespace fpmkit
