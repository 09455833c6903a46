#pragma once

#include <array>
#include <span>
#include <string_view>

#include "io/picture/contrast.hpp"
#include "io/png_writer.hpp"

namespace fpmkit {

struct ColourMap {
  std::string_view name;
  bool cyclic = false;  ///< its ends meet, and a value beyond the contrast's range wraps round
  std::array<Rgb, 256> colours;

  int index(float value, Contrast contrast) const;
  Rgb operator()(float value, Contrast contrast) const { return colours[index(value, contrast)]; }
};

/// "grey" first; "ocean" and "ember", whose lightness rises evenly; the diverging "balance"; the cyclic "wheel".
std::span<const ColourMap> colour_maps();
/// Throws an Error that lists the names.
const ColourMap& colour_map(std::string_view name);

Image<Rgb> paint(const Image<float>& values, Contrast contrast, const ColourMap& map);

/// The sRGB value of an amplitude whose level is from 0 to 1. The light that the eye sees is its square.
std::uint8_t natural_value(float level);

/// As the specimen looks in white light, from the amplitudes in red, green and blue.
Image<Rgb> paint_naturally(std::span<const Image<float>> amplitudes, Contrast contrast);

}  // namespace fpmkit
