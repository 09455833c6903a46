#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "io/frames.hpp"
#include "io/pixels/raw_file.hpp"

namespace fpmkit {

/// How a row-major array holds frames. Of four axes, one holds red, green and blue, or has a length of 1; the others
/// are frames, rows and columns.
class StackLayout {
 public:
  using Lengths = std::array<std::uint64_t, 4>;

  static bool fits(std::span<const std::uint64_t> shape) {
    return shape.size() == 3 || (shape.size() == 4 && std::ranges::any_of(shape, counts_planes));
  }

  /// The shape fits.
  explicit StackLayout(std::vector<std::uint64_t> shape) {
    shape.resize(4, 1);
    plane_axis_ = int(shape.rend() - std::find_if(shape.rbegin(), shape.rend(), counts_planes)) - 1;
    lengths_ = planes_last({shape[0], shape[1], shape[2], shape[3]});
    strides_ = planes_last({shape[1] * shape[2] * shape[3], shape[2] * shape[3], shape[3], 1});
  }

  /// Of frames, rows, columns and planes.
  const Lengths& lengths() const { return lengths_; }

  // Between that order and the stored one.
  Lengths planes_last(Lengths stored) const {
    std::rotate(stored.begin() + plane_axis_, stored.begin() + plane_axis_ + 1, stored.end());
    return stored;
  }
  Lengths as_stored(Lengths values) const {
    std::rotate(values.begin() + plane_axis_, values.end() - 1, values.end());
    return values;
  }

  // The lengths are within the limits.
  FramesInfo info(PixelType type, float saturation) const {
    return {int(lengths_[0]), {int(lengths_[1]), int(lengths_[2])}, int(lengths_[3]), type, saturation};
  }
  /// Of an array whose values start at `offset`.
  RawPlane plane(std::uint64_t offset, PixelFormat format, int frame, int plane) const {
    return {offset + (frame * strides_[0] + plane * strides_[3]) * format.bytes, int(lengths_[2]), format,
            int(strides_[2]), (strides_[1] - lengths_[2] * strides_[2]) * format.bytes};
  }

 private:
  static bool counts_planes(std::uint64_t length) { return length == 1 || length == 3; }

  int plane_axis_;
  Lengths lengths_, strides_;
};

}  // namespace fpmkit
