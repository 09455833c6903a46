#include "io/ome/pyramid.hpp"

#include "io/ordered_pipeline.hpp"
#include "io/scratch_file.hpp"

namespace fpmkit {
namespace {

constexpr int side = pyramid_tile_side, half = side / 2;
constexpr std::size_t quarter_bytes = pyramid_tile_bytes / 4;

/// The part of a tile that lies within its level.
Region covered(Extent level, Index place) {
  const Index corner{place.row * side, place.column * side};
  return {corner.row, corner.column, std::min(side, level.rows - corner.row),
          std::min(side, level.columns - corner.column)};
}

void repeat_edges(Image<float>& tile, Extent filled) {
  for (int row = 0; row < filled.rows; ++row)
    std::fill_n(&tile(row, 0) + filled.columns, side - filled.columns, tile(row, filled.columns - 1));
  for (int row = filled.rows; row < side; ++row) std::copy_n(&tile(filled.rows - 1, 0), side, &tile(row, 0));
}

Image<float> read_tile(const ResultSource& result, const Plane& plane, Region region) {
  Image<float> tile({side, side});
  result.read(plane.quantity, plane.channel, region, std::span(tile.pixels).first(region.extent().area()));
  // The rows came unpadded. They move to their places from the last on, so that none is overwritten first.
  for (int row = region.rows - 1; row > 0 && region.columns < side; --row) {
    const float* const from = &tile.pixels[std::size_t(row) * region.columns];
    std::copy_backward(from, from + region.columns, &tile(row, region.columns));
  }
  return tile;
}

/// One level's tiles, each halved, from which the next level's are put together.
struct Quarters {
  const ScratchFile& file;
  std::uint64_t offset;
  Extent grid;

  std::uint64_t offset_of(Index place) const {
    return offset + (std::uint64_t(place.row) * grid.columns + place.column) * quarter_bytes;
  }

  void add(Index place, const Image<float>& tile) const {
    Image<float> quarter({half, half});
    for (int row = 0; row < half; ++row) {
      const float *upper = &tile(2 * row, 0), *lower = upper + side;
      float* const means = &quarter(row, 0);
      for (std::size_t i = 0; i < half; ++i)
        means[i] = 0.25f * ((upper[2 * i] + upper[2 * i + 1]) + (lower[2 * i] + lower[2 * i + 1]));
    }
    file.writer.write(offset_of(place), std::as_bytes(std::span(quarter.pixels)));
  }

  Image<float> joined(Index place) const {
    Image<float> tile({side, side}), quarter({half, half});
    for (const Index part : {Index{0, 0}, Index{0, 1}, Index{1, 0}, Index{1, 1}}) {
      const Index from{2 * place.row + part.row, 2 * place.column + part.column};
      if (!whole(grid).contains(from.row, from.column)) continue;
      file.reader.read(offset_of(from), std::as_writable_bytes(std::span(quarter.pixels)));
      for (int row = 0; row < half; ++row)
        std::copy_n(&quarter(row, 0), half, &tile(part.row * half + row, part.column * half));
    }
    return tile;
  }
};

}  // namespace

Extent tile_grid(Extent level) { return {divide_up(level.rows, side), divide_up(level.columns, side)}; }

std::vector<Extent> pyramid_levels(Extent full) {
  std::vector levels{full};
  while (tile_grid(levels.back()).area() > 1)
    levels.push_back({divide_up(levels.back().rows, 2), divide_up(levels.back().columns, 2)});
  return levels;
}

void write_pyramids(const ResultSource& result, std::span<const Plane> planes, const std::filesystem::path& output,
                    const TileWriter& writer, const Progress& progress) {
  const std::vector<Extent> levels = pyramid_levels(result.extent());
  const ScratchFile scratch(output);
  std::vector<Quarters> quarters;
  quarters.reserve(levels.size());
  std::uint64_t tiles_per_plane = 0;
  for (const Extent level : levels) {
    quarters.push_back({scratch, tiles_per_plane * quarter_bytes, tile_grid(level)});
    tiles_per_plane += tile_grid(level).area();
  }

  const double total = double(tiles_per_plane * planes.size());
  double done = 0;
  for (int plane = 0; plane < std::ssize(planes); ++plane) {
    for (int level = 0; level < std::ssize(levels); ++level) {
      const Extent grid = tile_grid(levels[level]);
      const auto tile_at = [&](int i) { return PyramidTile{plane, level, {i / grid.columns, i % grid.columns}}; };
      const auto encode = [&](int i) {
        const Index place = tile_at(i).place;
        const Region region = covered(levels[level], place);
        Image<float> tile = level == 0 ? read_tile(result, planes[plane], region) : quarters[level - 1].joined(place);
        repeat_edges(tile, region.extent());
        if (grid.area() > 1) quarters[level].add(place, tile);
        return writer.encode(tile_at(i), std::as_bytes(std::span(tile.pixels)));
      };
      const auto store = [&](int i, const Bytes& bytes) {
        if (writer.store) writer.store(tile_at(i), bytes);
      };
      const int count = int(grid.area());
      make_in_order(count, encode, store, progress.part(done / total, (done + count) / total));
      done += count;
    }
  }
  progress.update("writing", 1);
}

}  // namespace fpmkit
