#include "tests/support/input_files/input_files.hpp"

#include <fmt/format.h>
#include <matio.h>
#include <png.h>
#include <tiffio.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <ranges>
#include <stdexcept>

namespace fpmkit {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("cannot save a sample file");
}

/// Of one sample, or of all if `sample` is negative. What lies beyond the picture is 0.
std::vector<std::uint8_t> bytes_of(const Picture& picture, Region region, int sample = -1) {
  const std::size_t kept = sample < 0 ? picture.samples : 1, width = picture.bits / 8;
  std::vector<std::uint8_t> bytes(region.extent().area() * kept * width);
  for (int row = region.row; row < std::min(region.end_row(), picture.extent.rows); ++row) {
    const std::uint16_t* const values =
        &picture.values[(std::size_t(row) * picture.extent.columns + region.column) * picture.samples];
    std::uint8_t* const line = &bytes[std::size_t(row - region.row) * region.columns * kept * width];
    for (std::size_t i = 0; i < kept * std::min(region.columns, picture.extent.columns - region.column); ++i) {
      const std::uint16_t value = values[sample < 0 ? i : i * picture.samples + sample];
      line[i * width] = std::uint8_t(value);
      if (width == 2) std::memcpy(line + 2 * i, &value, 2);
    }
  }
  return bytes;
}

void write_blocks(TIFF* tiff, const Picture& page, const TiffStyle& style) {
  const bool tiled = style.tile_side > 0;
  const Extent block =
      tiled ? Extent{style.tile_side, style.tile_side} : Extent{style.rows_per_strip, page.extent.columns};
  TIFFSetField(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block.rows);
  if (tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, block.columns);
  for (int sample = 0, index = 0; sample < (style.planar ? page.samples : 1); ++sample) {
    for (int row = 0; row < page.extent.rows; row += block.rows) {
      for (int column = 0; column < page.extent.columns; column += block.columns) {
        const int rows = tiled ? block.rows : std::min(block.rows, page.extent.rows - row);
        std::vector<std::uint8_t> bytes =
            bytes_of(page, {row, column, rows, block.columns}, style.planar ? sample : -1);
        require((tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index++, bytes.data(), std::ssize(bytes)) >
                0);
      }
    }
  }
}

/// Arrays whose names share their next part are a structure. `depth` characters of the names have been used.
std::vector<matvar_t*> variables_of(const std::vector<const MatArray*>& arrays, std::size_t depth) {
  std::map<std::string, std::vector<const MatArray*>> groups;
  for (const MatArray* array : arrays)
    groups[array->name.substr(depth, array->name.find('.', depth) - depth)].push_back(array);
  std::vector<matvar_t*> variables;
  for (const auto& [name, members] : groups) {
    const MatArray& first = *members[0];
    std::vector<std::size_t> shape = first.shape;
    if (first.name.size() > depth + name.size()) {
      std::vector<matvar_t*> fields = variables_of(members, depth + name.size() + 1);
      fields.push_back(nullptr);
      shape = {1, 1};
      variables.push_back(Mat_VarCreate(name.c_str(), MAT_C_STRUCT, MAT_T_STRUCT, 2, shape.data(),
                                        static_cast<void*>(fields.data()), 0));
      continue;
    }
    const bool is_double = first.counts.empty();
    const void* const data = is_double ? static_cast<const void*>(first.values.data()) : first.counts.data();
    variables.push_back(Mat_VarCreate(name.c_str(), is_double ? MAT_C_DOUBLE : MAT_C_UINT16,
                                      is_double ? MAT_T_DOUBLE : MAT_T_UINT16, int(shape.size()), shape.data(),
                                      const_cast<void*>(data), MAT_F_DONT_COPY_DATA));
  }
  return variables;
}

}  // namespace

void save_tiff(const std::filesystem::path& path, std::span<const Picture> pages, const TiffStyle& style) {
  TIFF* const tiff = TIFFOpen(path.c_str(), style.mode.c_str());
  require(tiff != nullptr);
  for (std::size_t i = 0; i < pages.size(); ++i) {
    const Picture& page = pages[i];
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page.extent.rows);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.extent.columns);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, page.samples);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.samples == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, style.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, style.compression);
    if (!style.description.empty()) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, style.description.c_str());
    if (!style.exposures_ms.empty()) {
      static const TIFFFieldInfo tag{51123, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, const_cast<char*>("MicroManager")};
      TIFFMergeFieldInfo(tiff, &tag, 1);
      TIFFSetField(tiff, tag.field_tag,
                   fmt::format(R"({{"Binning":1,"Exposure-ms":{},"Frame":{}}})", style.exposures_ms.at(i), i).c_str());
    }
    write_blocks(tiff, page, style);
    require(TIFFWriteDirectory(tiff) != 0);
  }
  TIFFClose(tiff);
}

void save_png(const std::filesystem::path& path, const Picture& picture) {
  png_image image{
      .version = PNG_IMAGE_VERSION,
      .width = png_uint_32(picture.extent.columns),
      .height = png_uint_32(picture.extent.rows),
      .format = (picture.samples == 3 ? PNG_FORMAT_FLAG_COLOR : 0) | (picture.bits == 16 ? PNG_FORMAT_FLAG_LINEAR : 0),
      .flags = PNG_IMAGE_FLAG_FAST};
  require(png_image_write_to_file(&image, path.c_str(), 0, bytes_of(picture, whole(picture.extent)).data(), 0,
                                  nullptr) != 0);
}

void save_bmp(const std::filesystem::path& path, const Picture& picture) {
  const auto [rows, columns] = picture.extent;
  const int pitch = round_up(columns * picture.samples, 4), colours = picture.samples == 1 ? 256 : 0,
            start = 54 + 4 * colours;
  std::vector<int> words{start + rows * pitch, 0, start, 40,      columns, rows, 1 | picture.samples << 19, 0,
                         rows * pitch,         0, 0,     colours, 0};
  for (int level = 0; level < colours; ++level) words.push_back(0x010101 * level);
  std::ofstream file(path, std::ios::binary);
  file.write("BM", 2).write(reinterpret_cast<const char*>(words.data()), 4 * std::ssize(words));
  for (int row = rows - 1; row >= 0; --row) {
    std::vector<std::uint8_t> line = bytes_of(picture, {row, 0, 1, columns});
    for (std::size_t i = 0; picture.samples == 3 && i < line.size(); i += 3) std::swap(line[i], line[i + 2]);
    line.resize(pitch);
    file.write(reinterpret_cast<const char*>(line.data()), pitch);
  }
  require(file.good());
}

MatArray mat_frames(std::string name, std::span<const Picture> pictures) {
  const std::size_t rows = pictures[0].extent.rows, columns = pictures[0].extent.columns;
  MatArray array{.name = std::move(name), .shape = {rows, columns, pictures.size()}};
  array.counts.reserve(rows * columns * pictures.size());
  for (const Picture& picture : pictures) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t row = 0; row < rows; ++row) array.counts.push_back(picture.values[row * columns + column]);
    }
  }
  return array;
}

void save_mat(const std::filesystem::path& path, const std::vector<MatArray>& arrays, MatStyle style) {
  const bool is_hdf5 = style == MatStyle::hdf5 || style == MatStyle::compressed_hdf5;
  const bool is_compressed = style == MatStyle::compressed || style == MatStyle::compressed_hdf5;
  mat_t* const file = Mat_CreateVer(path.c_str(), nullptr, is_hdf5 ? MAT_FT_MAT73 : MAT_FT_MAT5);
  require(file != nullptr);
  std::vector<const MatArray*> all(std::from_range,
                                   arrays | std::views::transform([](const MatArray& array) { return &array; }));
  for (matvar_t* const variable : variables_of(all, 0)) {
    require(Mat_VarWrite(file, variable, is_compressed ? MAT_COMPRESSION_ZLIB : MAT_COMPRESSION_NONE) == 0);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
}

}  // namespace fpmkit
