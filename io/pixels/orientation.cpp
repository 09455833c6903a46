#include "io/pixels/orientation.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/pixels/pixel_format.hpp"

namespace fpmkit {
namespace {

constexpr int block_side = 64, strip_side = 2 * block_side;
constexpr std::size_t cache_line_bytes = 64;

using Shorts = std::uint16_t __attribute__((vector_size(16)));
using Words = std::uint32_t __attribute__((vector_size(16)));

std::array<Shorts, 2> zipped(Shorts a, Shorts b) {
  return {__builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11),
          __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15)};
}

std::array<Words, 2> zipped(Words a, Words b) {
  return {__builtin_shufflevector(a, b, 0, 4, 1, 5), __builtin_shufflevector(a, b, 2, 6, 3, 7)};
}

/// Transposes a square that is one vector wide, in registers, by zipping its upper half with its lower.
template <class Vector, int side>
void transpose_square(Rows<const std::byte> from, Rows<std::byte> to) {
  std::array<Vector, side> rows;
  for (int i = 0; i < side; ++i) std::memcpy(&rows[i], from[i], sizeof(Vector));
  for (int span = 1; span < side; span *= 2) {
    const std::array<Vector, side> last = rows;
    for (std::size_t i = 0; i < side / 2; ++i) {
      const auto [low, high] = zipped(last[i], last[i + side / 2]);
      rows[2 * i] = low;
      rows[2 * i + 1] = high;
    }
  }
  for (int i = 0; i < side; ++i) std::memcpy(to[i], &rows[i], sizeof(Vector));
}

/// Orients one block, by way of a compact copy: a frame's own rows tend to lie a power of two apart, and so evict each
/// other from the cache when they are walked down a column.
template <std::size_t bytes>
void orient_block(FrameOrientation orientation, Extent extent, Region block, const std::byte* stored,
                  Rows<std::byte> pixels) {
  const Region source = orientation.stored(block, extent);
  const std::size_t stored_columns = orientation.transpose ? extent.rows : extent.columns;
  constexpr std::size_t pitch_bytes = block_side * bytes;
  std::array<std::byte, block_side * pitch_bytes> copy;
  const bool is_whole = block.extent() == Extent{block_side, block_side};
  for (int row = 0; row < source.rows; ++row) {
    const std::byte* const line = stored + ((source.row + row) * stored_columns + source.column) * bytes;
    // The processor does not foresee writes that jump from row to row, and would wait for each line of its cache.
    for (std::size_t i = 0; is_whole && i <= pitch_bytes; i += cache_line_bytes)
      __builtin_prefetch(pixels[block.row + row] + block.column * bytes + i, 1, 2);
    is_whole ? std::memcpy(&copy[row * pitch_bytes], line, pitch_bytes)
             : std::memcpy(&copy[row * pitch_bytes], line, source.columns * bytes);
  }
  if (is_whole && orientation == FrameOrientation{.transpose = true}) {
    constexpr int side = sizeof(Words) / bytes;
    for (int row = 0; row < block_side; row += side) {
      for (int column = 0; column < block_side; column += side) {
        transpose_square<std::conditional_t<bytes == 2, Shorts, Words>, side>(
            {&copy[column * pitch_bytes + row * bytes], pitch_bytes},
            {pixels[block.row + row] + (block.column + column) * bytes, pixels.pitch_bytes});
      }
    }
    return;
  }
  for (int row = 0; row < block.rows; ++row) {
    std::byte* out = pixels[block.row + row] + block.column * bytes;
    const int r = orientation.reverse_rows ? block.rows - 1 - row : row;
    for (int column = 0; column < block.columns; ++column) {
      const int c = orientation.reverse_columns ? block.columns - 1 - column : column;
      std::memcpy(out + column * bytes,
                  &copy[orientation.transpose ? c * pitch_bytes + r * bytes : r * pitch_bytes + c * bytes], bytes);
    }
  }
}

/// Copies `stored` into `pixels`, which are `oriented` in extent.
void orient_pixels(FrameOrientation orientation, PixelType type, Extent oriented, const std::byte* stored,
                   Rows<std::byte> pixels) {
  const auto orient = type == PixelType::uint16 ? orient_block<2> : orient_block<4>;
  for (int row = 0; row < oriented.rows; row += block_side) {
    for (int column = 0; column < oriented.columns; column += block_side) {
      const Region block{row, column, std::min(block_side, oriented.rows - row),
                         std::min(block_side, oriented.columns - column)};
      orient(orientation, oriented, block, stored, pixels);
    }
  }
}

}  // namespace

Region FrameOrientation::stored(Region region, Extent oriented_frame) const {
  if (reverse_rows) region.row = oriented_frame.rows - region.end_row();
  if (reverse_columns) region.column = oriented_frame.columns - region.end_column();
  return transpose ? Region{region.column, region.row, region.columns, region.rows} : region;
}

void read_oriented(const Frames& stored, FrameOrientation orientation, int frame, int plane, Region region,
                   std::span<std::byte> pixels) {
  const FramesInfo& info = stored.info();
  const std::size_t bytes = pixel_bytes(info.pixel_type);
  // Where stored rows can be read apart, they are turned a strip at a time, which stays in the core's own cache.
  const int strip_columns = orientation.transpose && info.rows_per_block == 1 ? strip_side : region.columns;
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(bytes * region.rows * strip_columns);
  for (int column = 0; column < region.columns; column += strip_columns) {
    const Region strip{region.row, region.column + column, region.rows,
                       std::min(strip_columns, region.columns - column)};
    stored.read(frame, plane, orientation.stored(strip, orientation.oriented(info.extent)),
                {buffer.get(), strip.extent().area() * bytes});
    orient_pixels(orientation, info.pixel_type, strip.extent(), buffer.get(),
                  {&pixels[column * bytes], region.columns * bytes});
  }
}

}  // namespace fpmkit
