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
  const std::size_t value_bytes = first.step * first.format.bytes, tile_bytes = block.area() * value_bytes;
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  PixelBytes bytes = std::make_unique_for_overwrite<std::byte[]>(page.decoded_bytes);
  const PixelBytes tile = std::make_unique_for_overwrite<std::byte[]>(is_tiled ? tile_bytes : 0);

  const auto decode_block = [&](std::uint16_t plane, int row, int column) {
    const RawPlane& target = page.planes[plane];
    const int rows = std::min(block.rows, page.extent.rows - row);
    const auto wanted = tmsize_t(is_tiled ? tile_bytes : rows * target.pitch_bytes());
    if (!is_tiled) {
      return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, row, plane), &bytes[target.offset_of(row, 0)], wanted) ==
             wanted;
    }
    if (TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, column, row, 0, plane), tile.get(), wanted) != wanted)
      return false;
    for (int i = 0; i < rows; ++i) {
      std::memcpy(&bytes[target.offset_of(row + i, column)], &tile[i * value_bytes * block.columns],
                  std::min(block.columns, page.extent.columns - column) * value_bytes);
    }
    return true;
  };
  const std::size_t separate_planes = first.step == 1 ? page.planes.size() : 1;
  for (std::size_t plane = 0; plane < separate_planes; ++plane) {
    for (int row = region.row / block.rows * block.rows; row < region.end_row(); row += block.rows) {
      for (int column = region.column / block.columns * block.columns; column < region.end_column();
           column += block.columns) {
        if (!decode_block(std::uint16_t(plane), row, column)) tiff.fail();
      }
    }
  }
  return bytes;
}

}  // namespace fpmkit
