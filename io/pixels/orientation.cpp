#include "io/pixels/orientation.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace fpmkit {
namespace {

constexpr int block_side = 64;

/// Orients one block, by way of a compact copy: a frame's own rows tend to lie a power of two apart, and so evict each
/// other from the cache when they are walked down a column.
template <std::size_t bytes>
void orient_block(FrameOrientation orientation, Extent extent, Region block, const std::byte* stored,
                  std::byte* pixels) {
  const Region source = orientation.stored(block, extent);
  const std::size_t stored_columns = orientation.transpose ? extent.rows : extent.columns;
  std::array<std::array<std::byte, block_side * bytes>, block_side> copy;
  for (int row = 0; row < source.rows; ++row) {
    std::memcpy(copy[row].data(), stored + ((source.row + row) * stored_columns + source.column) * bytes,
                source.columns * bytes);
  }
  for (int row = 0; row < block.rows; ++row) {
    std::byte* out = pixels + (std::size_t(block.row + row) * extent.columns + block.column) * bytes;
    const int r = orientation.reverse_rows ? block.rows - 1 - row : row;
    for (int column = 0; column < block.columns; ++column) {
      const int c = orientation.reverse_columns ? block.columns - 1 - column : column;
      std::memcpy(out + column * bytes, orientation.transpose ? &copy[c][r * bytes] : &copy[r][c * bytes], bytes);
    }
  }
}

}  // namespace

Region FrameOrientation::stored(Region region, Extent oriented_frame) const {
  if (reverse_rows) region.row = oriented_frame.rows - region.end_row();
  if (reverse_columns) region.column = oriented_frame.columns - region.end_column();
  return transpose ? Region{region.column, region.row, region.columns, region.rows} : region;
}

void orient_pixels(FrameOrientation orientation, PixelType type, Extent oriented, const std::byte* stored,
                   std::span<std::byte> pixels) {
  const auto orient = type == PixelType::uint16 ? orient_block<2> : orient_block<4>;
  for (int row = 0; row < oriented.rows; row += block_side) {
    for (int column = 0; column < oriented.columns; column += block_side) {
      const Region block{row, column, std::min(block_side, oriented.rows - row),
                         std::min(block_side, oriented.columns - column)};
      orient(orientation, oriented, block, stored, pixels.data());
    }
  }
}

void read_oriented(const Frames& stored, FrameOrientation orientation, int frame, int plane, Region region,
                   std::span<std::byte> pixels) {
  const FramesInfo& info = stored.info();
  const std::size_t byte_count = region.extent().area() * pixel_bytes(info.pixel_type);
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(byte_count);
  stored.read(frame, plane, orientation.stored(region, orientation.oriented(info.extent)), {buffer.get(), byte_count});
  orient_pixels(orientation, info.pixel_type, region.extent(), buffer.get(), pixels);
}

}  // namespace fpmkit
