#pragma once

#include <vector>

#include "reconstruction/stages/stitch.hpp"

// Look-up tables that the host makes for the stages.

namespace fpmkit {

/// All Zernike terms at each sample of the square that the aperture can reach.
std::vector<float> zernike_basis(const TileShape& shape);
std::vector<GridPixel> pixel_order(const Sweeper& sweeper, const TileShape& shape);
std::vector<Index> tile_starts(const TileGrid& grid);
/// For each camera pixel along an axis, up to the end of the last tile.
std::vector<TileSpan> tile_spans(std::span<const int> starts, int measured);

}  // namespace fpmkit
