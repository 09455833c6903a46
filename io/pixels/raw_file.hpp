#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "io/descriptor.hpp"
#include "io/pixels/pixel_format.hpp"

namespace fpmkit {

inline constexpr const char* truncated_file = "the file is truncated; copy or save it again";
inline constexpr const char* damaged_file = "the file is damaged; copy or save it again";

/// An uncompressed row-major image in a file, or in memory.
struct RawPlane {
  std::uint64_t offset = 0;  ///< of the top row's first pixel
  int columns = 0;
  PixelFormat format;
  int step = 1;                   ///< values from one pixel to the next, where colours are interleaved
  std::size_t padding_bytes = 0;  ///< after each row
  bool bottom_up = false;         ///< lower rows lie earlier

  std::size_t pitch_bytes() const { return std::size_t(columns) * step * format.bytes + padding_bytes; }
  std::uint64_t offset_of(int row, int column) const {
    const std::uint64_t top = offset + std::size_t(column) * step * format.bytes;
    return bottom_up ? top - row * pitch_bytes() : top + row * pitch_bytes();
  }
};

/// Converts a region of a plane that is in memory, and runs from the top down.
void read_plane(const std::byte* memory, const RawPlane& plane, Region region, Rows<std::byte> pixels);

/// A file that any number of threads read at once, without a lock. Errors leave naming the file to the caller.
class RawFile {
 public:
  explicit RawFile(const std::filesystem::path& path);

  std::uint64_t size() const { return size_; }
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  /// Reads a region of the plane, in its format's pixel type.
  void read(const RawPlane& plane, Region region, Rows<std::byte> pixels) const;
  /// The first bytes, or all if there are fewer.
  std::string head(std::size_t byte_count) const;
  /// All of a small UTF-8 file, less its byte order mark.
  std::string text() const;

 private:
  Descriptor descriptor_;
  std::uint64_t size_ = 0;
};

}  // namespace fpmkit
