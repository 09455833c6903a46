#pragma once

#include <vector>

#include "reconstruction/core/geometry.hpp"

namespace fpmkit {

/// A run of tiles, row-major over the grid.
struct TileRange {
  int first = 0, count = 0;
  int end() const { return first + count; }
};

/// Overlapping tiles, in camera pixels. A tile is not periodic, so its measured part lies inside a larger grid whose
/// margin is free to join the opposite edges.
struct TileGrid {
  Extent measured;  ///< of each tile
  Index margin;     ///< from the first sample of a tile's grid to its first measured pixel
  std::vector<int> row_starts, column_starts;

  Extent extent() const { return {int(row_starts.size()), int(column_starts.size())}; }
  int count() const { return int(extent().area()); }
  Region measured_region(int tile) const;
  /// The pixels that whole rows of tiles, or a part of one row, measure.
  Region measured_region(TileRange rows) const;
  Point centre_px(int tile) const;
};

/// Covers `area` with the fewest evenly spaced tiles that have at least this margin.
TileGrid cover(Region area, int side, int margin);

}  // namespace fpmkit
