#pragma once

#include <functional>
#include <vector>

#include "reconstruction/core/image.hpp"

namespace fpmkit::viewer {

/// Something to look at, read piece by piece on any thread so that it need not fit in memory. NaN is transparent.
struct Layer {
  Extent extent;
  int planes = 1;  ///< one, or red, green and blue
  int reach = 0;   ///< so many pixels round a region are needed to work it out
  std::function<Image<float>(int plane, Region region)> read;
};

/// A square of this side, as far as the image holds it.
Region middle_of(Extent extent, int side);

Layer layer_of(Image<float> image);

/// Some tens of thousands of finite values from all over a layer, sorted.
std::vector<float> sorted_sample(const Layer& layer);

/// Interpolated values of one plane at even steps along a line. Pixel (0, 0) has its centre at (0, 0).
std::vector<float> values_along(const Layer& layer, int plane, Point from, Point to);

}  // namespace fpmkit::viewer
