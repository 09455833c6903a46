#pragma once

#include <string_view>

#include "io/png_writer.hpp"

// A dot-matrix font of digits, capitals, commas, full stops, and the "µ", "n" and "m" of lengths. All else is a space.

namespace fpmkit {

Extent text_extent(std::string_view text, int dot_px = 2);

// Each is cut off at the picture's edge.
void draw_text(Image<Rgb>& picture, Index corner, std::string_view text, Rgb ink, int dot_px = 2);
void fill(Image<Rgb>& picture, Region region, Rgb ink);

}  // namespace fpmkit
