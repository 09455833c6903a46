#include "reconstruction/core/memory_stack.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace fpmkit {

MemoryStack::MemoryStack(Microscope microscope)
    : info_{.microscope = std::move(microscope), .pixel_type = PixelType::float32},
      frames_(info_.frame_count(), Image<float>(info_.microscope.frame)) {}

MemoryStack MemoryStack::copy_of(const FrameSource& source) {
  const StackInfo& info = source.info();
  MemoryStack copy(info.microscope);
  copy.info_.saturation = info.saturation;
  copy.info_.camera = info.camera;
  copy.info_.mask = info.mask;
  copy.info_.noise_before_cleaning = info.noise_before_cleaning;
  for (int i = 0; i < info.frame_count(); ++i) copy.frames_[i] = read_image(source, i, whole(info.microscope.frame));
  return copy;
}

void MemoryStack::read(int frame, Region region, std::span<std::byte> pixels) const {
  const std::size_t row_bytes = region.columns * sizeof(float);
  for (int row = 0; row < region.rows; ++row) {
    std::memcpy(&pixels[row * row_bytes], &frames_.at(frame)(region.row + row, region.column), row_bytes);
  }
}

Image<float> read_image(const FrameSource& source, int frame, Region region) {
  Image<float> image(region.extent());
  if (source.info().pixel_type == PixelType::float32) {
    source.read(frame, region, std::as_writable_bytes(std::span(image.pixels)));
  } else {
    std::vector<std::uint16_t> counts(image.pixels.size());
    source.read(frame, region, std::as_writable_bytes(std::span(counts)));
    std::ranges::copy(counts, image.pixels.begin());
  }
  return image;
}

}  // namespace fpmkit
