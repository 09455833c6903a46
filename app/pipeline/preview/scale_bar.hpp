#pragma once

#include <cmath>
#include <string>

#include <fmt/format.h>

namespace fpmkit {

struct ScaleBar {
  double length_m = 0;
  std::string label;
};

/// The longest bar of 1, 2 or 5 times a power of ten that takes at most a quarter of a picture's width.
inline ScaleBar choose_scale_bar(double width_m) {
  const double most_m = width_m / 4, decade_m = std::pow(10, std::floor(std::log10(most_m)));
  const double length_m = decade_m * (most_m >= 5 * decade_m ? 5 : most_m >= 2 * decade_m ? 2 : 1);
  if (length_m > 0.9e-3) return {length_m, fmt::format("{:g} mm", length_m * 1e3)};
  if (length_m > 0.9e-6) return {length_m, fmt::format("{:g} µm", length_m * 1e6)};
  return {length_m, fmt::format("{:g} nm", length_m * 1e9)};
}

}  // namespace fpmkit
