#include "io/pixels/pixel_format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace fpmkit {
namespace {

template <class Stored, bool swapped>
void convert_row(const std::byte* __restrict stored, std::byte* __restrict pixels, int count, int step) {
  using Pixel = std::conditional_t<std::is_unsigned_v<Stored> && sizeof(Stored) <= 2, std::uint16_t, float>;
  const auto convert = [&](auto stride) {
    for (std::size_t i = 0; i < std::size_t(count); ++i) {
      std::array<std::byte, sizeof(Stored)> bytes;
      std::memcpy(bytes.data(), stored + i * stride * sizeof(Stored), sizeof(Stored));
      if constexpr (swapped) std::ranges::reverse(bytes);
      const auto pixel = Pixel(std::bit_cast<Stored>(bytes));
      std::memcpy(pixels + i * sizeof(Pixel), &pixel, sizeof(Pixel));
    }
  };
  // A stride that the compiler knows is vectorised.
  step == 1 ? convert(std::integral_constant<int, 1>()) : convert(step);
}

using RowConverter = void (*)(const std::byte*, std::byte*, int, int);

/// The converter for the one of these types that has the format's size.
template <class Stored, class... Others>
RowConverter converter_among(PixelFormat format) {
  if constexpr (sizeof...(Others) > 0) {
    if (format.bytes != sizeof(Stored)) return converter_among<Others...>(format);
  }
  return format.swapped ? convert_row<Stored, true> : convert_row<Stored, false>;
}

RowConverter converter_for(PixelFormat format) {
  if (format.kind == PixelFormat::Kind::floating) return converter_among<float, double>(format);
  if (format.kind == PixelFormat::Kind::signed_integer) {
    return converter_among<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(format);
  }
  return converter_among<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(format);
}

}  // namespace

void convert_pixels(PixelFormat format, Extent extent, Rows<const std::byte> stored, Rows<std::byte> pixels, int step) {
  const RowConverter convert = converter_for(format);
  for (int row = 0; row < extent.rows; ++row) convert(stored[row], pixels[row], extent.columns, step);
}

}  // namespace fpmkit
