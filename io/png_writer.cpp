#include "io/png_writer.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <cmath>

#include "io/ordered_pipeline.hpp"

// libpng compresses on one core. Here each strip is deflated on its own and ends on a byte, so the strips join into
// the one stream that PNG asks for.

namespace fpmkit {
namespace {

constexpr int pixels_per_strip = 1 << 19, least_strip_rows = 32;

const Bytef* bytes_of(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }

std::string big_endian(std::uint64_t value) {
  return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

std::string chunk(std::string_view type, std::string_view content) {
  std::string bytes = big_endian(content.size());
  bytes.append(type).append(content);
  bytes += big_endian(crc32_z(0, bytes_of(bytes) + 4, bytes.size() - 4));
  return bytes;
}

std::string header(const Drawing& drawing) {
  std::string bytes = "\x89PNG\r\n\x1a\n";
  const std::string format{8, char(drawing.grey ? 0 : 2), 0, 0, 0};
  bytes += chunk("IHDR", big_endian(drawing.extent.columns) + big_endian(drawing.extent.rows) + format);
  bytes += chunk("sRGB", std::string(1, 0));
  if (const double per_m = 1 / drawing.pixel_m; per_m >= 1 && per_m < INT32_MAX)
    bytes += chunk("pHYs", big_endian(std::lround(per_m)) + big_endian(std::lround(per_m)) + '\1');
  return bytes + chunk("IDAT", "\x78\x01");  // zlib's header
}

/// Each row less its prediction, after the filter's number. A strip's first row cannot look at the one above.
std::string filtered(const Image<Rgb>& strip, bool grey) {
  static_assert(sizeof(Rgb) == 3);
  std::vector<std::uint8_t> greys(grey ? strip.pixels.size() : 0);
  if (grey) std::ranges::transform(strip.pixels, greys.begin(), &Rgb::green);
  const std::uint8_t* own = grey ? greys.data() : reinterpret_cast<const std::uint8_t*>(strip.pixels.data());
  const int step = grey ? 1 : 3, length = strip.extent.columns * step;

  std::string bytes(Extent{strip.extent.rows, length + 1}.area(), 0);
  char* out = bytes.data();
  constexpr char from_left = 1, paeth = 4;
  *out++ = from_left;
  for (int i = 0; i < length; ++i) *out++ = char(own[i] - (i < step ? 0 : own[i - step]));
  for (int row = 1; row < strip.extent.rows; ++row, out += length) {
    const std::uint8_t* const above = std::exchange(own, own + length);
    *out++ = paeth;
    for (int i = 0; i < step; ++i) out[i] = char(own[i] - above[i]);
    for (int i = step; i < length; ++i) {
      const int left = own[i - step], up = above[i], corner = above[i - step];
      const int to_left = std::abs(up - corner), to_up = std::abs(left - corner);
      const int to_corner = std::abs(left + up - 2 * corner);
      out[i] = char(own[i] - (to_left <= std::min(to_up, to_corner) ? left : to_up <= to_corner ? up : corner));
    }
  }
  return bytes;
}

std::string deflated(std::string_view bytes, bool is_last) {
  z_stream stream{.next_in = bytes_of(bytes), .avail_in = uInt(bytes.size())};
  // A filtered photograph has runs, but few longer matches that are worth a search.
  if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  constexpr std::size_t flush_bytes = 16;
  std::string packed(deflateBound(&stream, bytes.size()) + flush_bytes, 0);
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = uInt(packed.size());
  deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
  packed.resize(stream.total_out);
  return packed;
}

void encode(const Drawing& drawing, const std::function<void(std::string_view)>& emit, const Progress& progress) {
  struct Strip {
    std::string chunk;
    uLong checksum = 0;
    z_off_t length = 0;
  };
  const Extent extent = drawing.extent;
  const int strip_rows = std::max(pixels_per_strip / extent.columns, least_strip_rows);
  const auto make = [&](int i) {
    const Region region{i * strip_rows, 0, std::min(strip_rows, extent.rows - i * strip_rows), extent.columns};
    const std::string bytes = filtered(drawing.draw(region), drawing.grey);
    return Strip{chunk("IDAT", deflated(bytes, region.end_row() == extent.rows)),
                 adler32_z(1, bytes_of(bytes), bytes.size()), std::ssize(bytes)};
  };
  uLong checksum = 1;
  const auto store = [&](int, const Strip& strip) {
    emit(strip.chunk);
    checksum = adler32_combine(checksum, strip.checksum, strip.length);
  };
  emit(header(drawing));
  make_in_order(divide_up(extent.rows, strip_rows), make, store, progress);
  emit(chunk("IDAT", big_endian(checksum)) + chunk("IEND", ""));
  progress.update("writing", 1);
}

Drawing drawing_of(const Image<Rgb>& picture) {
  const auto is_grey = [](Rgb pixel) { return pixel.red == pixel.green && pixel.green == pixel.blue; };
  return {.extent = picture.extent, .grey = std::ranges::all_of(picture.pixels, is_grey), .draw = [&](Region region) {
            Image<Rgb> strip(region.extent());
            std::copy_n(&picture(region.row, 0), strip.pixels.size(), strip.pixels.begin());
            return strip;
          }};
}

}  // namespace

void write_png(OutputFile output, const Drawing& drawing, const Progress& progress) {
  if (drawing.extent.area() == 0) output.fail("the picture is empty");
  std::uint64_t offset = 0;
  const auto emit = [&](std::string_view bytes) {
    output.write(std::exchange(offset, offset + bytes.size()), std::as_bytes(std::span(bytes)));
  };
  encode(drawing, emit, progress);
  output.commit();
}

void write_png(OutputFile output, const Image<Rgb>& picture) { write_png(std::move(output), drawing_of(picture)); }

std::string encode_png(const Image<Rgb>& picture) {
  std::string all;
  if (!picture.pixels.empty()) encode(drawing_of(picture), [&](std::string_view bytes) { all += bytes; }, {});
  return all;
}

}  // namespace fpmkit
