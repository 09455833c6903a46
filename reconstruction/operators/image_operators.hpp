#pragma once

#include <array>

#include "reconstruction/core/lane_math.hpp"
#include "reconstruction/operators/filter.hpp"

namespace fpmkit {

enum class Morphology { erosion, dilation, opening, closing };
enum class Interpolation { bilinear, bicubic };

/// Output pixel (r, c) is taken from the place origin + step * (r, c), in input pixels.
struct Resampling {
  Extent extent;
  Point origin, step{1, 1};

  /// Keeps the field of view.
  static Resampling resizing(Extent from, Extent to) {
    const Point step{double(from.rows) / to.rows, double(from.columns) / to.columns};
    return {to, {(step.row - 1) / 2, (step.column - 1) / 2}, step};
  }
};

/// An unsharp mask.
struct Sharpening {
  float amount = 1;  ///< how many times the detail is added again
  float sigma_px = 1;
  /// The share that is kept of any excursion beyond the range of a pixel's 3 x 3 neighbourhood. 0 leaves no halo.
  float overshoot = 0.1f;
};

/// By default those of luminance (ITU-R BT.709).
struct GreyWeights {
  float red = 0.2126f, green = 0.7152f, blue = 0.0722f;
};

/// Of the finite pixels.
struct ImageStatistics {
  double count = 0, sum = 0, sum_of_squares = 0;
  float lowest = FLT_MAX, highest = -FLT_MAX;

  double mean() const { return count > 0 ? sum / count : 0; }
  double variance() const { return count > 0 ? larger(sum_of_squares / count - mean() * mean(), 0.0) : 0; }

  FPMKIT_INLINE void merge(const ImageStatistics& other) {
    count += other.count;
    sum += other.sum;
    sum_of_squares += other.sum_of_squares;
    lowest = smaller(lowest, other.lowest);
    highest = larger(highest, other.highest);
  }

  FPMKIT_INLINE void include(float value) {
    if (fabsf(value) <= FLT_MAX) merge({1, value, double(value) * value, value, value});
  }
};

/// Operations on host images, run on a back end's device. Edge pixels repeat outwards. Thread-safe.
class ImageOperators {
 public:
  virtual ~ImageOperators() = default;
  virtual Image<float> convolve(const Image<float>& image, const Filter& filter) const = 0;
  /// Over a square of side 2 reach + 1. NaN is passed over.
  virtual Image<float> morph(const Image<float>& image, Morphology operation, int reach) const = 0;
  /// With a step above 1 the interpolator widens, so that shrinking averages and does not alias.
  virtual Image<float> resample(const Image<float>& image, const Resampling& grid, Interpolation kind) const = 0;
  virtual Image<float> sharpen(const Image<float>& image, const Sharpening& settings) const = 0;
  /// The weighted sum of three planes of one extent.
  virtual Image<float> grey(const std::array<Image<float>, 3>& planes, const GreyWeights& weights) const = 0;
  virtual ImageStatistics statistics(const Image<float>& image) const = 0;

  /// The Laplacian's RMS over the image's mean. It peaks where an absorbing specimen is in focus.
  double focus_measure(const Image<float>& image) const;
};

}  // namespace fpmkit
