#include <algorithm>
#include <cstdlib>

#include "io/images/page.hpp"
#include "io/images/palette.hpp"
#include "io/limits.hpp"
#include "reconstruction/core/error.hpp"

// Cameras write BMP uncompressed, so only the header is parsed, and regions are read straight from the file.

namespace fpmkit {
namespace {

constexpr std::size_t file_header_bytes = 14, palette_entries = 256;
constexpr PixelFormat one_byte{.bytes = 1};

class Bmp {
 public:
  explicit Bmp(const RawFile& file) : header_(file.head(2048)) {
    const std::int64_t columns = std::int32_t(number(18)), signed_rows = std::int32_t(number(22));
    const std::uint32_t bits = number(28) & 0xffff, compression = number(30);
    const bool has_usual_masks = compression == 3 && bits == 32 && number(54) == 0xff0000 && number(62) == 0xff;
    if (number(14) < 40 || (compression != 0 && !has_usual_masks) || (bits != 8 && bits != 24 && bits != 32)) {
      throw Error("it is a packed or compressed BMP; save it uncompressed, with 8, 24 or 32 bits a pixel");
    }
    check_stack_size("the image", 1, std::abs(signed_rows), std::max<std::int64_t>(columns, 0));
    extent = {int(std::abs(signed_rows)), int(columns)};
    first = {number(10), extent.columns, one_byte, int(bits / 8), 0, signed_rows > 0};
    first.padding_bytes = round_up<std::size_t>(first.pitch_bytes(), 4) - first.pitch_bytes();
    if (first.offset + extent.rows * first.pitch_bytes() > file.size()) throw Error(truncated_file);
    if (first.bottom_up) first.offset += (extent.rows - 1) * first.pitch_bytes();
  }

  Palette palette() const {
    Palette colours(number(46) == 0 ? palette_entries : std::min<std::size_t>(number(46), palette_entries));
    for (std::size_t i = 0; i < colours.size(); ++i) {
      const std::uint32_t colour = number(file_header_bytes + number(14) + 4 * i);
      colours[i] = {int(colour >> 16 & 255), int(colour >> 8 & 255), int(colour & 255)};
    }
    return colours;
  }

  Extent extent;
  RawPlane first;

 private:
  std::uint32_t number(std::size_t offset) const {
    if (offset + 4 > header_.size()) throw Error(truncated_file);
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < 4; ++i) value |= std::uint32_t(std::uint8_t(header_[offset + i])) << 8 * i;
    return value;
  }

  std::string header_;
};

PixelBytes decode_palette(const std::filesystem::path& path, const Page& page, Region /*region*/) {
  const RawFile file(path);
  const Bmp bmp(file);
  if (bmp.extent != page.extent || bmp.first.step != 1) throw Error("it changed while it was read");
  Palette palette = bmp.palette();
  palette.resize(palette_entries);
  std::vector<std::uint16_t> indices(page.extent.area());
  file.read(bmp.first, whole(page.extent),
            {std::as_writable_bytes(std::span(indices)).data(), 2 * std::size_t(page.extent.columns)});
  PixelBytes bytes = std::make_unique_for_overwrite<std::byte[]>(page.decoded_bytes);
  for (std::size_t i = 0; i < page.decoded_bytes; ++i) bytes[i] = std::byte(palette[indices[i]][0]);
  return bytes;
}

}  // namespace

Page read_bmp_page(const RawFile& file) {
  const Bmp bmp(file);
  Page page{.extent = bmp.extent, .planes = {bmp.first}};
  if (bmp.first.step > 1) {
    page.planes.resize(3, bmp.first);
    page.planes[0].offset += 2;  // blue is stored first
    page.planes[1].offset += 1;
    return page;
  }
  if (is_ramp(bmp.palette())) return page;
  require_grey(bmp.palette());
  page.planes = interleaved_planes(bmp.extent.columns, one_byte, 1);
  page.decode = decode_palette;
  page.decoded_bytes = bmp.extent.area();
  page.rows_per_block = bmp.extent.rows;
  return page;
}

}  // namespace fpmkit
