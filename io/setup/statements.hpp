#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "reconstruction/core/frame_source.hpp"

// The values of a Setup's keys. Each throws an Error that says what to give, and leaves naming the key to the caller.

namespace fpmkit {

struct Slide {
  double thickness_m = 0, index = 1.52;
};

/// One, or three.
std::vector<double> parse_wavelengths_m(std::string_view text);
double parse_camera_pixel_m(std::string_view text);
double parse_magnification(std::string_view text);
double parse_aperture(std::string_view text);
double parse_pitch_m(std::string_view text);
double parse_height_m(std::string_view text);
Slide parse_slide(std::string_view text);
/// The intensity is the stored value to this power.
double parse_exponent(std::string_view text);
/// The pixels that measure red, green and blue.
std::array<PixelMask, 3> parse_bayer(std::string_view text);
std::vector<double> parse_exposures_s(std::string_view text);
double parse_saturation(std::string_view text);

}  // namespace fpmkit
