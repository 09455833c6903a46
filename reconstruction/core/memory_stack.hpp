#pragma once

#include <vector>

#include "reconstruction/core/frame_source.hpp"
#include "reconstruction/core/image.hpp"

namespace fpmkit {

/// A stack of float frames in host memory.
class MemoryStack final : public FrameSource {
 public:
  /// Blank frames, one for each of the microscope's LEDs.
  explicit MemoryStack(Microscope microscope);
  /// A copy of another stack.
  static MemoryStack copy_of(const FrameSource& source);

  const StackInfo& info() const override { return info_; }
  void read(int frame, Region region, std::span<std::byte> pixels) const override;

  void set_camera(CameraRecord camera) { info_.camera = std::make_shared<const CameraRecord>(std::move(camera)); }
  void set_mask(PixelMask mask) { info_.mask = mask; }
  Image<float>& frame(int index) { return frames_.at(index); }

 private:
  StackInfo info_;
  std::vector<Image<float>> frames_;
};

/// A region of one frame of any stack, as floats.
Image<float> read_image(const FrameSource& source, int frame, Region region);

}  // namespace fpmkit
