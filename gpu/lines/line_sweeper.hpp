#pragma once

#include <memory>

#include "gpu/runtime/gpu_limits.hpp"
#include "reconstruction/stages/device.hpp"

namespace fpmkit {

/// Sweeps unbinned tiles of 256 in one launch, on any card. Null for other shapes.
std::unique_ptr<Sweeper> make_line_sweeper(const TileShape& shape, const GpuLimits& limits);

}  // namespace fpmkit
