#pragma once

#include <cmath>
#include <cstddef>

#include "reconstruction/core/frame_source.hpp"

namespace fpmkit {

/// Rows of pixels that lie `pitch_bytes` apart.
template <class Byte>
struct Rows {
  Byte* first;
  std::size_t pitch_bytes;

  Byte* operator[](int row) const { return first + row * pitch_bytes; }
};

/// How a file stores a pixel: an integer of 1, 2, 4 or 8 bytes, or an IEEE float of 4 or 8.
struct PixelFormat {
  enum class Kind { unsigned_integer, signed_integer, floating };
  Kind kind = Kind::unsigned_integer;
  std::size_t bytes = 2;
  bool swapped = false;  ///< the byte order is not this machine's

  PixelType pixel_type() const {
    return kind == Kind::unsigned_integer && bytes <= 2 ? PixelType::uint16 : PixelType::float32;
  }
  /// Where an integer type clips.
  float largest_value() const {
    if (kind == Kind::floating) return std::numeric_limits<float>::infinity();
    return float(std::ldexp(1.0, 8 * int(bytes) - int(kind == Kind::signed_integer)) - 1);
  }
  bool operator==(const PixelFormat&) const = default;
  /// True if the stored bytes are those of `pixel_type`.
  bool is_native() const {
    return !swapped && (kind == Kind::floating ? bytes == 4 : bytes == 2 && kind == Kind::unsigned_integer);
  }
};

/// Converts every `step`th stored value to the format's pixel type. Neither side need be aligned.
void convert_pixels(PixelFormat format, Extent extent, Rows<const std::byte> stored, Rows<std::byte> pixels,
                    int step = 1);

}  // namespace fpmkit
