#pragma once

#include <string_view>

#include "reconstruction/core/microscope.hpp"

namespace fpmkit {

struct Range {
  double least, most;
  /// With room for a bound that was stored as float32.
  bool contains(double value) const { return value >= least * (1 - 1e-6) && value <= most * (1 + 1e-6); }
};

// No range of lengths spans more than a factor of 1000, so that a wrong unit has one explanation.
inline constexpr Range wavelengths_m{100e-9, 15e-6};
inline constexpr Range camera_pixels_m{0.4e-6, 100e-6};
inline constexpr Range led_heights_m{2e-3, 2};
inline constexpr Range magnifications{0.01, 1000};
inline constexpr Range numerical_apertures{0, 1.7};

/// What a file format calls each part of a Microscope, for messages.
struct FieldNames {
  std::string_view wavelength, camera_pixel, magnification, led_positions, led_height;
  std::string_view numerical_aperture;  ///< empty where the input does not state it
};

/// Throws one Error that lists every value that no microscope has, with the unit it seems to be in.
void check_plausible(const Microscope& microscope, const FieldNames& names);

}  // namespace fpmkit
