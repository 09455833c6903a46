#pragma once

#include <vector>

#include "reconstruction/backend.hpp"

namespace fpmkit {

/// How a field is taken in pieces: bands of tiles are read, and each is solved in batches. Tiles are solved
/// independently, so the pieces do not change the picture.
struct Partition {
  struct Piece {
    Region region;
    std::vector<TileRange> batches;
  };
  std::vector<Piece> bands;
  int held_tiles = 0;          ///< so many finished tiles, in whole rows, fit on the device
  int windows_at_once = 0;     ///< of the refinement
  std::size_t peak_bytes = 0;  ///< on the device: the held tiles, and two bands and one batch, or the windows
};

/// Keeps within the free memory and the options' budgets. Throws if even the smallest pieces do not fit.
Partition partition(const Plan& plan, const DeviceInfo& device);

}  // namespace fpmkit
