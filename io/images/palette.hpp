#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "reconstruction/core/error.hpp"

namespace fpmkit {

/// Red, green and blue, from 0 to 255, for each index.
using Palette = std::vector<std::array<int, 3>>;

inline constexpr const char* indexed_colour = "its pixels are indices into a palette; save it as grey or RGB";

/// A ramp of grey or of one hue only tints the display, and the indices are the counts.
inline bool is_ramp(const Palette& palette) {
  for (int index = 0; const auto& colour : palette) {
    if (std::ranges::max(colour) != index++) return false;
  }
  return true;
}

/// Any other colours are false ones, or rounded to the nearest of a few. Neither is a measurement.
inline void require_grey(const Palette& palette) {
  for (const auto& [red, green, blue] : palette) {
    if (red != green || green != blue) throw Error(indexed_colour);
  }
}

}  // namespace fpmkit
