#pragma once

#include <filesystem>
#include <functional>

#include "io/ome/planes.hpp"
#include "reconstruction/core/progress.hpp"

namespace fpmkit {

inline constexpr int pyramid_tile_side = 512;
inline constexpr std::size_t pyramid_tile_bytes = sizeof(float) * pyramid_tile_side * pyramid_tile_side;

/// Each level has half the side of the one before, rounded up, and the last fits in one tile.
std::vector<Extent> pyramid_levels(Extent full);
Extent tile_grid(Extent level);

struct PyramidTile {
  int plane = 0, level = 0;
  Index place;  ///< in its level's grid
};

using Bytes = std::vector<std::byte>;

struct TileWriter {
  /// Called on all cores. A tile is always whole: beyond its level's edge the last pixels repeat.
  std::function<Bytes(const PyramidTile&, std::span<const std::byte> pixels)> encode;
  /// Called for one tile at a time, by plane, level, row and column. May be empty.
  std::function<void(const PyramidTile&, const Bytes&)> store;
};

/// Reads each pixel once, and holds only a few tiles for each core: the reduced levels wait in a scratch file beside
/// `output`. A reduced pixel is the mean of four.
void write_pyramids(const ResultSource& result, std::span<const Plane> planes, const std::filesystem::path& output,
                    const TileWriter& writer, const Progress& progress);

}  // namespace fpmkit
