#include "io/images/tiff_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "io/limits.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

int keep_first_message(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format, va_list values) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  if (auto* const failure = static_cast<std::string*>(kept); failure && failure->empty()) *failure = text.data();
  return 1;
}

/// Values follow one another from their highest bit, whatever the file's byte order.
void unpack(const std::byte* packed, int bits, std::span<std::byte> values) {
  std::uint32_t held = 0;
  int held_bits = 0;
  for (std::size_t i = 0; i < values.size(); i += sizeof(std::uint16_t)) {
    for (; held_bits < bits; held_bits += 8) held = held << 8 | std::to_integer<std::uint32_t>(*packed++);
    held_bits -= bits;
    const auto value = std::uint16_t(held >> held_bits & ((1U << bits) - 1));
    std::memcpy(&values[i], &value, sizeof(value));
  }
}

}  // namespace

TiffFile::TiffFile(const std::filesystem::path& path) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_first_message, &failure_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_first_message, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), max_chunk_bytes);
  // Not mapped, since a mapped file that shrinks kills the process; and strips stay as they are stored.
  tiff_ = TIFFOpenExt(path.c_str(), "rmc", options.get());
  if (!tiff_) fail();
}

Extent TiffFile::block(Extent page) const {
  if (!TIFFIsTiled(tiff_)) {
    return {int(std::clamp<std::uint32_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), 1, page.rows)), page.columns};
  }
  const auto rows = field<std::uint32_t>(TIFFTAG_TILELENGTH), columns = field<std::uint32_t>(TIFFTAG_TILEWIDTH);
  check_stack_size("a tile", 1, rows, columns);
  return {int(rows), int(columns)};
}

void TiffFile::fail() const {
  throw Error(failure_.empty() ? std::string(damaged_file) : fmt::format("{} ({})", damaged_file, failure_));
}

PixelBytes decode_tiff(const std::filesystem::path& path, const Page& page, Region region) {
  const TiffFile tiff(path);
  if (TIFFCurrentDirOffset(tiff) != page.directory_offset && !TIFFSetSubDirectory(tiff, page.directory_offset))
    tiff.fail();
  if (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  const RawPlane& first = page.planes[0];
  const Extent block = tiff.block(page.extent);
  const std::size_t value_bytes = first.step * first.format.bytes;
  const std::size_t value_bits = page.packed_bits > 0 ? std::size_t(first.step) * page.packed_bits : 8 * value_bytes;
  const auto pitch_bytes = divide_up<std::size_t>(block.columns * value_bits, 8);
  const bool is_tiled = TIFFIsTiled(tiff) != 0, is_in_place = !is_tiled && page.packed_bits == 0;
  PixelBytes bytes = std::make_unique_for_overwrite<std::byte[]>(page.decoded_bytes);
  const PixelBytes buffer = std::make_unique_for_overwrite<std::byte[]>(is_in_place ? 0 : block.rows * pitch_bytes);

  const auto decode_block = [&](std::uint16_t plane, int row, int column) {
    const RawPlane& target = page.planes[plane];
    const int rows = std::min(block.rows, page.extent.rows - row);
    const auto wanted = tmsize_t((is_tiled ? block.rows : rows) * pitch_bytes);
    std::byte* const stored = is_in_place ? &bytes[target.offset_of(row, 0)] : buffer.get();
    const tmsize_t decoded =
        is_tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, column, row, 0, plane), stored, wanted)
                 : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, row, plane), stored, wanted);
    if (decoded != wanted) tiff.fail();
    for (int i = 0; i < rows && !is_in_place; ++i) {
      const std::span line(&bytes[target.offset_of(row + i, column)],
                           std::min(block.columns, page.extent.columns - column) * value_bytes);
      if (page.packed_bits > 0) {
        unpack(stored + i * pitch_bytes, page.packed_bits, line);
      } else {
        std::memcpy(line.data(), stored + i * pitch_bytes, line.size());
      }
    }
  };
  const std::size_t separate_planes = first.step == 1 ? page.planes.size() : 1;
  for (std::size_t plane = 0; plane < separate_planes; ++plane) {
    for (int row = region.row / block.rows * block.rows; row < region.end_row(); row += block.rows) {
      for (int column = region.column / block.columns * block.columns; column < region.end_column();
           column += block.columns) {
        decode_block(std::uint16_t(plane), row, column);
      }
    }
  }
  return bytes;
}

}  // namespace fpmkit
