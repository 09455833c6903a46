#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "reconstruction/core/geometry.hpp"

// Saves frames as cameras and MATLAB do, through libraries and not through the readers' own code.

namespace fpmkit {

struct Picture {
  Extent extent;
  int samples = 1, bits = 16;
  std::vector<std::uint16_t> values;  ///< row-major, with a pixel's samples together
};

struct TiffStyle {
  std::string mode = "w";  ///< "w8" for BigTIFF, "wb" for big-endian
  int compression = 1, rows_per_strip = 16;
  int tile_side = 0;
  bool planar = false;
  std::vector<double> exposures_ms;  ///< of each page, in Micro-Manager's tag
  std::string description;
};

void save_tiff(const std::filesystem::path& path, std::span<const Picture> pages, const TiffStyle& style = {});
void save_png(const std::filesystem::path& path, const Picture& picture);
/// Grey with a palette, or RGB; of 8 bits.
void save_bmp(const std::filesystem::path& path, const Picture& picture);

struct MatArray {
  std::string name;            ///< dots make structures
  std::vector<double> values;  ///< column-major
  std::vector<std::size_t> shape{1, 1};
  std::vector<std::uint16_t> counts;  ///< in place of values
};

enum class MatStyle { plain, compressed, hdf5, compressed_hdf5 };

/// As rows x columns x frames.
MatArray mat_frames(std::string name, std::span<const Picture> pictures);
void save_mat(const std::filesystem::path& path, const std::vector<MatArray>& arrays, MatStyle style);

}  // namespace fpmkit
