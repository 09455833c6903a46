#include "io/pixels/raw_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "io/limits.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

/// Pixels that need converting or cropping pass through a buffer that stays in the core's own cache.
constexpr std::size_t slab_bytes = 256uz << 10;

constexpr std::size_t page_bytes = 4096, line_bytes = 64, least_lead_bytes = 32;

/// How far memory lies ahead of the file's bytes within a page. AMD's processors copy at less than half their speed if
/// that is only a few bytes, as it is from a TIFF's first pixel to the start of a large allocation.
std::size_t lead_bytes(const std::byte* memory, std::uint64_t offset) {
  return (reinterpret_cast<std::uintptr_t>(memory) - offset) % page_bytes;
}

}  // namespace

void read_plane(const std::byte* memory, const RawPlane& plane, Region region, Rows<std::byte> pixels) {
  convert_pixels(plane.format, region.extent(),
                 {memory + plane.offset_of(region.row, region.column), plane.pitch_bytes()}, pixels, plane.step);
}

RawFile::RawFile(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) {
    throw Error(errno == ENOENT ? "there is no such file; check the path" : "cannot open it: " + errno_text(errno));
  }
  if (S_ISDIR(status.st_mode)) throw Error("it is a folder; give a file");
  if (!S_ISREG(status.st_mode)) throw Error("it is a device, pipe or socket; save it as an ordinary file");
  descriptor_ = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (descriptor_.get() < 0) throw Error("cannot open it: " + errno_text(errno));
  size_ = status.st_size;
}

void RawFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::pread(descriptor_.get(), &bytes[done], bytes.size() - done, off_t(offset + done));
    if (count == 0) throw Error(truncated_file);
    if (count < 0 && errno != EINTR) throw Error(errno_text(errno));
    if (count > 0) done += count;
  }
}

void RawFile::read(const RawPlane& plane, Region region, Rows<std::byte> pixels) const {
  const std::size_t pitch_bytes = plane.pitch_bytes();
  const std::size_t row_bytes = (std::size_t(region.columns - 1) * plane.step + 1) * plane.format.bytes;
  const std::size_t lead = lead_bytes(pixels.first, plane.offset_of(region.row, 0));
  if (plane.format.is_native() && !plane.bottom_up && (lead == 0 || lead >= least_lead_bytes) &&
      row_bytes == pitch_bytes && row_bytes == pixels.pitch_bytes) {
    read(plane.offset_of(region.row, 0), {pixels.first, region.rows * row_bytes});
    return;
  }

  const int slab_rows = std::clamp(int(slab_bytes / pitch_bytes), 1, region.rows);
  const auto room = std::make_unique_for_overwrite<std::byte[]>(slab_rows * pitch_bytes + line_bytes);
  for (int row = 0; row < region.rows; row += slab_rows) {
    const int rows = std::min(slab_rows, region.rows - row);
    const std::uint64_t start = plane.offset_of(region.row + row + (plane.bottom_up ? rows - 1 : 0), region.column);
    std::byte* const slab = &room[line_bytes - lead_bytes(room.get(), start) % line_bytes];
    read(start, {slab, (rows - 1) * pitch_bytes + row_bytes});
    for (int i = 0; i < rows; ++i) {
      convert_pixels(plane.format, {1, region.columns}, {&slab[(plane.bottom_up ? rows - 1 - i : i) * pitch_bytes], 0},
                     {pixels[row + i], 0}, plane.step);
    }
  }
}

std::string RawFile::head(std::size_t byte_count) const {
  std::string bytes(std::min<std::uint64_t>(byte_count, size_), '\0');
  read(0, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

std::string RawFile::text() const {
  if (size_ > max_text_bytes) throw Error(fmt::format("it is beyond the limit of {} bytes for text", max_text_bytes));
  const std::string bytes = head(size_);
  if (bytes.contains('\0')) throw Error("it is not text in UTF-8; save it with that encoding");
  return bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

}  // namespace fpmkit
