#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace fpmkit::viewer {

/// Opaque colours as 0xAARRGGBB, from the low limit to the high one.
struct Palette {
  std::string_view name;
  bool cyclic = false;  ///< values beyond the limits go round again
  std::array<std::uint32_t, 256> colours{};
};

/// The first is grey.
std::span<const Palette> palettes();
const Palette& palette_named(std::string_view name);

/// How values become colours. It is applied at draw time.
struct Shading {
  float low = 0, high = 1;
  const Palette* palette = palettes().data();

  std::uint32_t colour(float value) const;
  void shade(std::span<const float> values, std::uint32_t* pixels) const;
  /// The planes are the colours, so the palette is not used.
  void shade(std::span<const float> red, const float* green, const float* blue, std::uint32_t* pixels) const;
};

/// Limits that leave out a few extreme values, and are never equal.
Shading fitted_shading(std::span<const float> values, const Palette& palette = palettes().front());

}  // namespace fpmkit::viewer
