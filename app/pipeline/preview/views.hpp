#pragma once

#include "io/picture/colour_map.hpp"

namespace fpmkit {

/// A region of a result, and the size at which it is shown.
struct View {
  Region region;
  Extent panel;
};

/// The whole field; and, if that is too large to show pixel for pixel, its centre, where the gain in resolution is
/// seen.
std::vector<View> choose_views(Extent result);

/// What a view shows, ready to be laid out.
struct Panels {
  Image<Rgb> raw;  ///< the frame lit from nearest the axis; empty if the result does not hold it
  Image<Rgb> amplitude, phase;
  Contrast phase_rad;
};

/// The cost follows the size of the panel, and not that of the field.
Panels draw_panels(const ResultSource& result, const View& view, const ColourMap& phase_map, bool sharpen);

/// The amount of the unsharp mask on pictures that are sharpened.
inline constexpr float sharpening_amount = 1.5f;

}  // namespace fpmkit
