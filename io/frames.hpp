#pragma once

#include "reconstruction/core/frame_source.hpp"

namespace fpmkit {

struct FramesInfo {
  int count = 0;
  Extent extent;
  int planes = 1;  ///< 3 for red, green and blue
  PixelType pixel_type = PixelType::uint16;
  float saturation = std::numeric_limits<float>::infinity();  ///< as in StackInfo
  int rows_per_block = 1;
  int columns_per_block = 0;  ///< likewise; 0 for whole rows
};

/// Pixels as a camera saved them, with nothing said of the microscope.
class Frames {
 public:
  virtual ~Frames() = default;
  virtual const FramesInfo& info() const = 0;
  /// As FrameSource::read. Thread-safe.
  virtual void read(int frame, int plane, Region region, std::span<std::byte> pixels) const = 0;
};

}  // namespace fpmkit
