#pragma once

#include <algorithm>

#include "reconstruction/core/geometry.hpp"

namespace fpmkit {

/// It has no rows or no columns if the two lie apart.
inline Region overlap(Region a, Region b) {
  const int row = std::max(a.row, b.row), column = std::max(a.column, b.column);
  return {row, column, std::max(std::min(a.end_row(), b.end_row()) - row, 0),
          std::max(std::min(a.end_column(), b.end_column()) - column, 0)};
}

/// A region and the pixels round it, as far as the image has them.
inline Region with_surround(Region region, int width, Extent image) {
  return overlap({region.row - width, region.column - width, region.rows + 2 * width, region.columns + 2 * width},
                 whole(image));
}

}  // namespace fpmkit
