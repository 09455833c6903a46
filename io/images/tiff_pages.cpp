#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "io/images/palette.hpp"
#include "io/images/tiff_file.hpp"
#include "io/limits.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

constexpr std::uint32_t micro_manager_tag = 51123;

/// The number that follows a key in metadata, or 0.
double number_after(std::string_view text, std::string_view key) {
  const std::size_t found = text.find(key);
  const std::size_t start = found == text.npos ? found : text.find_first_not_of(" :\"", found + key.size());
  double number = 0;
  if (start != text.npos) std::from_chars(text.data() + start, text.data() + text.size(), number);
  return number > 0 && number < 1e9 ? number : 0;
}

double micro_manager_exposure_s(const TiffFile& tiff) {
  const TIFFField* const tag = TIFFFindField(tiff, micro_manager_tag, TIFF_ANY);
  std::uint32_t count = 0;
  const char* json = nullptr;
  if (!tag || TIFFFieldSetGetCountSize(tag) != sizeof(count) || !TIFFGetField(tiff, micro_manager_tag, &count, &json))
    return 0;
  return json ? 1e-3 * number_after({json, count}, "\"Exposure-ms\"") : 0;
}

int packed_bits_of(const TiffFile& tiff) {
  const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  return bits > 8 && bits < 16 && tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT ? bits : 0;
}

PixelFormat format_of(const TiffFile& tiff) {
  if (packed_bits_of(tiff) > 0) return {};
  const unsigned bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
                 kind = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  const bool is_wide = bits == 32 || bits == 64;
  if (kind == SAMPLEFORMAT_IEEEFP && is_wide) return {PixelFormat::Kind::floating, bits / 8};
  if (is_wide || bits == 8 || bits == 16) {
    if (kind == SAMPLEFORMAT_UINT) return {PixelFormat::Kind::unsigned_integer, bits / 8};
    if (kind == SAMPLEFORMAT_INT) return {PixelFormat::Kind::signed_integer, bits / 8};
  }
  throw Error(
      fmt::format("its pixels have {} bits, in sample format {}; save them as integers of 8, 16 or 32 bits, or "
                  "as 32-bit floats",
                  bits, kind));
}

/// Microscopy's programs store counts, and a palette only to display them. In others, the values are mere indices.
void require_counts(const TiffFile& tiff, std::string_view description) {
  const std::uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
  if (description.starts_with("ImageJ=") || description.contains("<OME") ||
      tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_PALETTE ||
      tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) != 8 ||
      !TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue)) {
    return;
  }
  // The standard asks for levels of 16 bits, and some programs write 8.
  const auto palette = [&](int shift) {
    Palette colours(256);
    for (int i = 0; i < 256; ++i) colours[i] = {red[i] >> shift, green[i] >> shift, blue[i] >> shift};
    return colours;
  };
  if (!is_ramp(palette(8)) && !is_ramp(palette(0))) throw Error(indexed_colour);
}

int samples_of(const TiffFile& tiff) {
  const int samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  const auto meaning = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  const bool is_jpeg = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
  if (samples >= 1 && samples <= 4 &&
      (meaning == PHOTOMETRIC_MINISBLACK || meaning == PHOTOMETRIC_RGB || meaning == PHOTOMETRIC_PALETTE ||
       meaning == PHOTOMETRIC_CFA || (meaning == PHOTOMETRIC_YCBCR && is_jpeg))) {
    return samples;
  }
  throw Error(fmt::format("it has {} values a pixel in colour space {}; save it as RGB, or as grey with black at zero",
                          samples, meaning));
}

/// Points the planes into the file if their strips follow one another there.
bool locate_raw(const TiffFile& tiff, Page& page, std::uint64_t file_bytes) {
  if (TIFFIsTiled(tiff) || tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB) return false;
  const std::uint64_t start = TIFFGetStrileOffset(tiff, 0), pitch_bytes = page.planes[0].pitch_bytes();
  const std::uint32_t per_plane = divide_up(page.extent.rows, page.rows_per_block);
  for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff); ++strip) {
    const std::uint64_t row =
        std::uint64_t(strip / per_plane) * page.extent.rows + std::uint64_t(strip % per_plane) * page.rows_per_block;
    if (TIFFGetStrileOffset(tiff, strip) != start + row * pitch_bytes) return false;
  }
  if (start == 0 || start > file_bytes || page.decoded_bytes > file_bytes - start) throw Error(truncated_file);
  for (RawPlane& plane : page.planes) {
    plane.offset += start;
    plane.format.swapped = plane.format.bytes > 1 && TIFFIsByteSwapped(tiff);
  }
  page.rows_per_block = 1;
  return true;
}

Page describe_page(const TiffFile& tiff, std::uint64_t file_bytes) {
  const auto rows = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
             columns = tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  check_stack_size("the image", 1, rows, columns);
  const PixelFormat format = format_of(tiff);
  const int samples = samples_of(tiff);
  Page page{.extent = {int(rows), int(columns)},
            .planes = interleaved_planes(int(columns), format, samples),
            .packed_bits = packed_bits_of(tiff),
            .directory_offset = TIFFCurrentDirOffset(tiff),
            .exposure_s = micro_manager_exposure_s(tiff)};
  page.decoded_bytes = page.extent.area() * samples * format.bytes;
  page.rows_per_block = std::min(tiff.block(page.extent).rows, page.extent.rows);
  if (tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
    for (RawPlane& plane : page.planes) plane = {plane.offset * page.extent.area(), int(columns), format};
  }
  const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (compression == COMPRESSION_NONE && page.packed_bits == 0 && locate_raw(tiff, page, file_bytes)) return page;

  if (!TIFFIsCODECConfigured(compression)) {
    throw Error(
        fmt::format("libtiff lacks its compression, number {}; save it with deflate, LZW or none", compression));
  }
  const std::uint32_t blocks = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (std::uint32_t i = 0; i < blocks; ++i) {
    const std::uint64_t offset = TIFFGetStrileOffset(tiff, i), bytes = TIFFGetStrileByteCount(tiff, i);
    if (bytes == 0 || offset > file_bytes || bytes > file_bytes - offset) throw Error(truncated_file);
  }
  if (std::max(page.decoded_bytes, tiff.block(page.extent).area() * samples * format.bytes) > max_chunk_bytes) {
    throw Error(fmt::format("it is beyond the limit of {} bytes for a compressed frame; save it uncompressed",
                            max_chunk_bytes));
  }
  page.decode = decode_tiff;
  return page;
}

/// Beyond 4 GB, ImageJ describes only the first page, and the others follow it.
void add_imagej_pages(std::vector<Page>& pages, std::uint64_t count, std::uint64_t file_bytes) {
  Page page = pages[0];
  check_stack_size("the stack", count, page.extent.rows, page.extent.columns);
  if (page.decode || page.planes[0].offset + count * page.decoded_bytes > file_bytes) throw Error(truncated_file);
  while (pages.size() < count) {
    for (RawPlane& plane : page.planes) plane.offset += page.decoded_bytes;
    pages.push_back(page);
  }
}

}  // namespace

std::vector<Page> read_tiff_pages(const std::filesystem::path& path, const RawFile& file) {
  TiffFile tiff(path);
  const std::string description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  require_counts(tiff, description);
  std::vector<Page> pages;
  for (std::uint64_t seen = 1;; ++seen) {
    if ((tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
      pages.push_back(describe_page(tiff, file.size()));
    }
    if (TIFFLastDirectory(tiff)) break;
    if (seen == max_frame_count) throw Error(fmt::format("it is beyond the limit of {} pages", max_frame_count));
    tiff.forget_failure();
    if (!TIFFReadDirectory(tiff)) tiff.fail();
  }
  if (pages.empty()) throw Error("it holds only thumbnails; save the full frames");
  const auto imagej_count =
      std::uint64_t(description.starts_with("ImageJ=") ? number_after(description, "\nimages=") : 0);
  if (pages.size() == 1 && imagej_count > 1) add_imagej_pages(pages, imagej_count, file.size());
  return pages;
}

}  // namespace fpmkit
