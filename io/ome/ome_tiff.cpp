#include "io/ome/ome_tiff.hpp"

#include <fcntl.h>
#include <libdeflate.h>
#include <tiffio.h>

#include <cerrno>

#include "io/ome/ome_xml.hpp"
#include "io/ome/pyramid.hpp"

namespace fpmkit {
namespace {

/// Deflate adds little to what it cannot shrink, and a tile's share of the directories is smaller still.
constexpr std::size_t most_tile_bytes = pyramid_tile_bytes + pyramid_tile_bytes / 256;

/// With no predictor: Bio-Formats, and tifffile without its optional codecs, lack the one for floats.
Bytes deflated(std::span<const std::byte> pixels) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  Bytes bytes(libdeflate_zlib_compress_bound(compressor.get(), pixels.size()));
  bytes.resize(libdeflate_zlib_compress(compressor.get(), pixels.data(), pixels.size(), bytes.data(), bytes.size()));
  return bytes;
}

class TiffFile {
 public:
  TiffFile(const OutputFile& output, bool big)
      // Opened here, since libtiff would truncate it, and ext4 then writes all of it to disk when it is closed.
      : output_(output), file_(::open(output.temporary_path().c_str(), O_RDWR | O_CLOEXEC)) {
    check(file_.get() >= 0);
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    const auto stay_silent = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), stay_silent, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), stay_silent, nullptr);
    tiff_.reset(TIFFFdOpenExt(file_.get(), "", big ? "w8" : "w", options.get()));
    check(tiff_ != nullptr);
  }

  template <class... Values>
  void set(std::uint32_t tag, Values... values) {
    check(TIFFSetField(tiff_.get(), tag, values...) == 1);
  }

  void write_tile(int number, const Bytes& bytes) {
    errno = 0;
    // libtiff only reads the buffer.
    check(TIFFWriteRawTile(tiff_.get(), number, const_cast<std::byte*>(bytes.data()), std::ssize(bytes)) >= 0);
  }

  void end_directory() {
    errno = 0;
    check(TIFFWriteDirectory(tiff_.get()) == 1);
  }

  void close() {
    tiff_.reset();
    check(::close(file_.release()) == 0);
  }

 private:
  void check(bool succeeded) const {
    if (!succeeded) output_.fail_with_errno(errno != 0 ? errno : EIO);
  }

  const OutputFile& output_;
  Descriptor file_;
  std::unique_ptr<TIFF, decltype(&TIFFCleanup)> tiff_{nullptr, TIFFCleanup};
};

void describe_level(TiffFile& tiff, Extent extent, double pixel_m, bool compress) {
  tiff.set(TIFFTAG_IMAGEWIDTH, extent.columns);
  tiff.set(TIFFTAG_IMAGELENGTH, extent.rows);
  tiff.set(TIFFTAG_TILEWIDTH, pyramid_tile_side);
  tiff.set(TIFFTAG_TILELENGTH, pyramid_tile_side);
  tiff.set(TIFFTAG_SAMPLESPERPIXEL, 1);
  tiff.set(TIFFTAG_BITSPERSAMPLE, 32);
  tiff.set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  tiff.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  tiff.set(TIFFTAG_COMPRESSION, compress ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
  // For programs that know TIFF but not OME.
  tiff.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
  tiff.set(TIFFTAG_XRESOLUTION, 0.01 / pixel_m);
  tiff.set(TIFFTAG_YRESOLUTION, 0.01 / pixel_m);
}

}  // namespace

void write_ome_tiff(OutputFile output, const ResultSource& result, bool compress, const Progress& progress) {
  const std::vector<Plane> planes = planes_of(result);
  const std::vector<Extent> levels = pyramid_levels(result.extent());
  const std::string description = ome_xml(result, planes);
  std::uint64_t most_bytes = description.size();
  for (const Extent level : levels) most_bytes += planes.size() * tile_grid(level).area() * most_tile_bytes;
  TiffFile tiff(output, most_bytes > UINT32_MAX);

  const auto begin_directory = [&](const PyramidTile& tile) {
    describe_level(tiff, levels[tile.level], std::ldexp(result.reports()[0].pixel_size_m, tile.level), compress);
    if (tile.level > 0) return tiff.set(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
    if (tile.plane == 0) tiff.set(TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    // libtiff makes the next so many directories this one's SubIFDs, and fills in their offsets.
    std::vector<toff_t> offsets(levels.size() - 1);
    if (!offsets.empty()) tiff.set(TIFFTAG_SUBIFD, int(offsets.size()), offsets.data());
  };
  const auto encode = [&](const PyramidTile&, std::span<const std::byte> pixels) {
    return compress ? deflated(pixels) : Bytes(pixels.begin(), pixels.end());
  };
  const auto store = [&](const PyramidTile& tile, const Bytes& bytes) {
    const Extent grid = tile_grid(levels[tile.level]);
    const int number = tile.place.row * grid.columns + tile.place.column;
    if (number == 0) begin_directory(tile);
    tiff.write_tile(number, bytes);
    if (number + 1 == int(grid.area())) tiff.end_directory();
  };
  write_pyramids(result, planes, output.destination(), {encode, store}, progress);
  tiff.close();
  output.commit();
}

}  // namespace fpmkit
