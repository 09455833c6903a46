#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include "io/pixels/raw_file.hpp"

// The image formats. Errors leave naming the file to the caller.

namespace fpmkit {

using PixelBytes = std::unique_ptr<std::byte[]>;

/// One image of a file, and how to get at its pixels.
struct Page {
  Extent extent;
  /// One, or red, green and blue: in the file, or among the bytes that `decode` gives.
  std::vector<RawPlane> planes;
  /// Null if the pixels lie in the file as they are. Of the bytes that it gives, only the region's need be set.
  PixelBytes (*decode)(const std::filesystem::path& path, const Page& page, Region region) = nullptr;
  std::size_t decoded_bytes = 0;
  std::shared_ptr<const std::byte[]> decoded;  ///< if it was decoded ahead
  int rows_per_block = 1;
  int packed_bits = 0;                 ///< of values that `decode` widens to 16 bits
  std::uint64_t directory_offset = 0;  ///< in a TIFF
  double exposure_s = 0;               ///< 0 if it was not recorded
};

/// The planes of pixels that have so many values each. Alpha is passed over.
inline std::vector<RawPlane> interleaved_planes(int columns, PixelFormat format, int samples) {
  std::vector<RawPlane> planes(samples < 3 ? 1 : 3);
  for (std::size_t i = 0; i < planes.size(); ++i) planes[i] = {i * format.bytes, columns, format, samples};
  return planes;
}

std::vector<Page> read_tiff_pages(const std::filesystem::path& path, const RawFile& file);
Page read_png_page(const RawFile& file);
Page read_bmp_page(const RawFile& file);

}  // namespace fpmkit
