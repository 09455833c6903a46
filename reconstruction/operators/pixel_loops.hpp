#pragma once

#include "reconstruction/operators/image_operators.hpp"
#include "reconstruction/stages/device.hpp"

// The operators' loops, over any device.

namespace fpmkit {

enum class Axis { vertical, horizontal };

/// An image in a device's memory.
struct PixelView {
  float* pixels = nullptr;
  Extent extent;

  Grid grid() const { return {1, extent.rows, extent.columns}; }
  FPMKIT_INLINE float& operator()(int row, int column) const {
    return pixels[std::size_t(row) * extent.columns + column];
  }
  /// Edge pixels repeat outwards.
  FPMKIT_INLINE float nearest(int row, int column) const {
    return (*this)(clamped(row, 0, extent.rows - 1), clamped(column, 0, extent.columns - 1));
  }
};

/// The highest of three values; or, with a sign of -1, the lowest. NaN only if all three are.
FPMKIT_INLINE float extreme_of(float sign, float a, float b, float c) {
  const auto higher = [](float x, float y) { return std::isnan(x) ? y : larger(y, x); };
  return sign * higher(higher(sign * a, sign * b), sign * c);
}

/// Gives each pixel the extreme of its 3 x 3 neighbourhood. The edge columns go apart, so that the rest vectorise.
template <class Device>
void spread_extremes(Device& device, float sign, PixelView image, PixelView spare) {
  const int rows = image.extent.rows, columns = image.extent.columns;
  device.for_each(image.grid(), [=] FPMKIT_SHARED(int, int row, int column) {
    spare(row, column) = extreme_of(sign, image(larger(row - 1, 0), column), image(row, column),
                                    image(smaller(row + 1, rows - 1), column));
  });
  device.for_each({1, rows, larger(columns - 2, 0)}, [=] FPMKIT_SHARED(int, int row, int left) {
    image(row, left + 1) = extreme_of(sign, spare(row, left), spare(row, left + 1), spare(row, left + 2));
  });
  device.for_each({1, rows, smaller(columns, 2)}, [=] FPMKIT_SHARED(int, int row, int side) {
    const int column = side * (columns - 1);
    image(row, column) =
        extreme_of(sign, spare.nearest(row, column - 1), spare(row, column), spare.nearest(row, column + 1));
  });
}

/// The tent, or Keys's cubic with a = -1/2.
FPMKIT_INLINE float interpolator(Interpolation kind, float distance) {
  if (kind == Interpolation::bilinear) return larger(1 - distance, 0.f);
  if (distance < 1) return (1.5f * distance - 2.5f) * distance * distance + 1;
  return distance < 2 ? ((2.5f - 0.5f * distance) * distance - 4) * distance + 2 : 0;
}

template <class Device>
void resample_along(Device& device, Axis axis, double origin, double step, Interpolation kind, PixelView from,
                    PixelView to) {
  const float width = larger(float(step), 1.f);
  const int reach = int(std::ceil(kind == Interpolation::bilinear ? width : 2 * width));
  const bool vertical = axis == Axis::vertical;
  device.for_each(to.grid(), [=] FPMKIT_SHARED(int, int row, int column) {
    const double place = origin + step * (vertical ? row : column);
    const int before = int(floor(place));
    const auto fraction = float(place - before);
    float sum = 0, weights = 0;
    for (int i = 1 - reach; i <= reach; ++i) {
      const float weight = interpolator(kind, fabsf(i - fraction) / width);
      if (weight == 0) continue;
      sum += weight * (vertical ? from.nearest(before + i, column) : from.nearest(row, before + i));
      weights += weight;
    }
    to(row, column) = sum / weights;
  });
}

/// Turns `blurred` into the sharpened image.
template <class Device>
void add_detail(Device& device, Sharpening settings, PixelView image, PixelView blurred) {
  device.for_each(image.grid(), [=] FPMKIT_SHARED(int, int row, int column) {
    const float own = image(row, column), sharp = own + settings.amount * (own - blurred(row, column));
    float lowest = own, highest = own;
    for (int i = 0; i < 9; ++i) {
      const float neighbour = image.nearest(row + i / 3 - 1, column + i % 3 - 1);
      lowest = smaller(neighbour, lowest);
      highest = larger(neighbour, highest);
    }
    const float within = clamped(sharp, lowest, highest);
    blurred(row, column) = within + settings.overshoot * (sharp - within);
  });
}

/// Turns `red` into the grey image.
template <class Device>
void mix_to_grey(Device& device, GreyWeights weights, PixelView red, PixelView green, PixelView blue) {
  device.for_each(red.grid(), [=] FPMKIT_SHARED(int, int row, int column) {
    red(row, column) =
        weights.red * red(row, column) + weights.green * green(row, column) + weights.blue * blue(row, column);
  });
}

/// One total for each row.
template <class Device>
void total_rows(Device& device, PixelView image, ImageStatistics* totals) {
  device.reduce(
      {image.extent.rows, 1, image.extent.columns}, totals,
      [=] FPMKIT_SHARED(ImageStatistics & total, int row, int, int column) { total.include(image(row, column)); });
}

}  // namespace fpmkit
