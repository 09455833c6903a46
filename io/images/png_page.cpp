#include <fmt/format.h>
#include <png.h>

#include <bit>

#include "io/images/page.hpp"
#include "io/images/palette.hpp"
#include "io/limits.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

/// libpng, set to give the stored values in whole bytes, with no gamma applied.
class PngReader {
 public:
  explicit PngReader(const RawFile& file)
      : file_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (!info_) throw std::bad_alloc();
    png_set_read_fn(png_, this, on_read);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  }
  PngReader(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Page describe() {
    guarded([&] { png_read_info(png_, info_); });
    const png_uint_32 rows = png_get_image_height(png_, info_), columns = png_get_image_width(png_, info_);
    check_stack_size("the image", 1, rows, columns);
    if (rows * png_get_rowbytes(png_, info_) > file_.size() * max_deflate_ratio) throw Error(truncated_file);
    const Palette colours = palette();
    const bool holds_counts = !colours.empty() && is_ramp(colours);
    if (!holds_counts) require_grey(colours);
    guarded([&] {
      holds_counts ? png_set_packing(png_) : png_set_expand(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const PixelFormat format{.bytes = png_get_bit_depth(png_, info_) / 8U};
    return {.extent = {int(rows), int(columns)},
            .planes = interleaved_planes(int(columns), format, png_get_channels(png_, info_)),
            .decoded_bytes = rows * png_get_rowbytes(png_, info_),
            .rows_per_block = int(rows)};
  }

  PixelBytes decode(const Page& page, int end_row) {
    PixelBytes bytes = std::make_unique_for_overwrite<std::byte[]>(page.decoded_bytes);
    const int rows = passes_ > 1 ? page.extent.rows : end_row;
    guarded([&] {
      for (int i = 0; i < passes_ * rows; ++i) {
        png_read_row(png_, reinterpret_cast<png_bytep>(&bytes[page.planes[0].offset_of(i % rows, 0)]), nullptr);
      }
      if (rows == page.extent.rows) png_read_end(png_, nullptr);  // for the last checksum
    });
    return bytes;
  }

 private:
  /// Empty unless the pixels are indices.
  Palette palette() const {
    png_colorp entries = nullptr;
    int count = 0;
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) png_get_PLTE(png_, info_, &entries, &count);
    Palette colours;
    for (const png_color entry : std::span(entries, count)) colours.push_back({entry.red, entry.green, entry.blue});
    return colours;
  }

  /// libpng leaves by a long jump, so the step must own nothing.
  template <class Step>
  void guarded(const Step& step) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw Error(failure_);
    step();
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->failure_ = fmt::format("{} ({})", damaged_file, message);
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    auto& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
    try {
      reader.file_.read(reader.offset_, std::as_writable_bytes(std::span(bytes, count)));
      reader.offset_ += count;
      return;
    } catch (const Error& error) {
      reader.failure_ = error.what();
    }
    png_longjmp(png, 1);
  }

  const RawFile& file_;
  std::uint64_t offset_ = 0;
  std::string failure_;
  png_structp png_;
  png_infop info_;
  int passes_ = 1;
};

PixelBytes decode_png(const std::filesystem::path& path, const Page& page, Region region) {
  const RawFile file(path);
  PngReader reader(file);
  const Page now = reader.describe();
  if (now.extent != page.extent || now.decoded_bytes != page.decoded_bytes) throw Error("it changed while it was read");
  return reader.decode(page, region.end_row());
}

}  // namespace

Page read_png_page(const RawFile& file) {
  Page page = PngReader(file).describe();
  // So that a file that is cut short, or still being written, is told before any work is done.
  std::string tail(std::min<std::uint64_t>(file.size(), 1024), '\0');
  file.read(file.size() - tail.size(), std::as_writable_bytes(std::span(tail)));
  if (!tail.contains("IEND\xae\x42\x60\x82")) throw Error(truncated_file);
  page.decode = decode_png;
  return page;
}

}  // namespace fpmkit
