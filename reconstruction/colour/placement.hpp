#pragma once

#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// Where the reference's pixel p lies in another channel: at origin + step * p.
struct Placement {
  Point origin_px;
  double step = 1;
};

/// By the pixel sizes alone, with the cameras' fields centred on one another.
Placement nominal_placement(const Report& reference, const Report& channel);

/// Corrected for the shift and the difference in magnification that the pictures show. Unchanged where they show none.
Placement register_channel(const ResultSource& reference, const ResultSource& channel);

/// A region of the reference's pixels, from a result of one channel. Its edge pixels repeat outwards.
Image<float> read_placed(const ResultSource& channel, Quantity quantity, const Placement& placement, Region region);

}  // namespace fpmkit
