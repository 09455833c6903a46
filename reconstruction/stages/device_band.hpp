#pragma once

#include "reconstruction/backend.hpp"
#include "reconstruction/front_end/cleaner.hpp"
#include "reconstruction/stages/cut.hpp"
#include "reconstruction/stages/device_frames.hpp"

namespace fpmkit {

template <class Device>
class DeviceBand final : public Band {
 public:
  DeviceBand(Device& device, const FrameSource& source, Region region, const std::stop_token& stop)
      : device_(device),
        region_(region),
        frames_(source.info().frame_count()),
        type_(source.info().pixel_type),
        saturation_(smaller(source.info().saturation, FLT_MAX)) {
    if (const CleanStack* const stack = source.clean_stack()) {
      pixels_ = load_clean(device, *stack, {0, frames_}, region, stop);
      return;
    }
    pixels_ = device.template allocate<std::byte>(frames_ * frame_bytes());
    load_raw(device, source, {0, frames_}, region, pixels_.get(), stop);
  }

  std::vector<FrameSurvey> survey(std::span<const Index> starts, Extent measured) const override {
    std::vector<TilePixels> tiles;
    for (const Index start : starts) tiles.push_back(pixels_from(start));
    const auto surveys = device_.template allocate<FrameSurvey>(tiles.size() * frames_);
    survey_frames(device_, upload(device_, tiles).get(), int(tiles.size()), frames_, measured, saturation_,
                  surveys.get());
    return download(device_, surveys.get(), tiles.size() * frames_);
  }

  TilePixels pixels_from(Index start) const override {
    const std::size_t skipped =
        std::size_t(start.row - region_.row) * region_.columns + (start.column - region_.column);
    return {pixels_.get() + skipped * pixel_bytes(type_), type_, region_.columns, region_.extent().area()};
  }

 private:
  std::size_t frame_bytes() const { return region_.extent().area() * pixel_bytes(type_); }

  Device& device_;
  Region region_;
  int frames_;
  PixelType type_;
  float saturation_;
  BufferOf<Device, std::byte> pixels_;
};

}  // namespace fpmkit
