#pragma once

#include <vector>

#include "reconstruction/core/image.hpp"

namespace fpmkit {

/// The part of a result that is being solved, as it stands. Its tiles are not yet matched to one another.
struct Glimpse {
  Extent result;
  Region region;                          ///< of the result
  Image<float> amplitude, phase;          ///< cover the region, at the result's sampling or a coarser one
  std::vector<float> residual_per_sweep;  ///< of this part's full sweeps so far
};

}  // namespace fpmkit
