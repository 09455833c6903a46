#pragma once

#include <cstddef>
#include <vector>

#include "io/frames.hpp"
#include "io/pixels/pixel_format.hpp"

namespace fpmkit::python {

/// Frames x rows x columns, and perhaps x 3. Strides may be negative or zero, and need not keep values aligned.
struct ArrayLayout {
  const std::byte* first = nullptr;
  PixelFormat format;
  std::vector<std::size_t> shape;
  std::vector<std::ptrdiff_t> strides_bytes;
};

/// Frames that are read from memory that someone else keeps alive.
class ArrayFrames final : public Frames {
 public:
  explicit ArrayFrames(ArrayLayout layout);

  const FramesInfo& info() const override { return info_; }
  void read(int frame, int plane, Region region, std::span<std::byte> pixels) const override;

 private:
  ArrayLayout layout_;
  FramesInfo info_;
};

}  // namespace fpmkit::python
