#pragma once

#include <optional>

#include "reconstruction/operators/image_operators.hpp"

namespace fpmkit {

/// One step of Lucas and Kanade's method. It is right for shifts of up to about a pixel.
struct Flow {
  Point step_px;
  double correlation = 0;  ///< of the two images' detail, before the step
  /// The sums of the products of the detail's slopes, for detail of unit variance. They say how well each direction of
  /// motion shows.
  double row_row = 0, row_column = 0, column_column = 0;
};

/// Gives pixels that are not finite a value from those around them.
Image<float> with_gaps_filled(Image<float> image, const ImageOperators& operators);

/// Between two finite images that are nearly in register.
Flow find_small_flow(const Image<float>& before, const Image<float>& after, const ImageOperators& operators);

/// How far the content of `before` has moved in `after`, by Lucas and Kanade's method on a pyramid. It ignores changes
/// of brightness and smooth backgrounds. Empty unless the two finite images, once aligned, are clearly alike.
std::optional<Point> find_translation_px(const Image<float>& before, const Image<float>& after,
                                         const ImageOperators& operators);

}  // namespace fpmkit
