#pragma once

#include "reconstruction/operators/device_operators.hpp"
#include "reconstruction/stages/device_band.hpp"
#include "reconstruction/stages/device_frames.hpp"
#include "reconstruction/stages/device_imager.hpp"
#include "reconstruction/stages/device_workspace.hpp"

namespace fpmkit {

/// The back end that any device gives.
template <class Device>
class DeviceBackend final : public Backend {
 public:
  template <class Settings>
  explicit DeviceBackend(const Settings& settings) : device_(settings) {}

  DeviceInfo info() const override { return device_.info(); }

  std::unique_ptr<Band> load(const FrameSource& source, Region region, const std::stop_token& stop) override {
    return std::make_unique<DeviceBand<Device>>(device_, source, region, stop);
  }

  std::unique_ptr<FrameStore> reserve_frames(int slots, std::size_t frame_bytes) override {
    return std::make_unique<DeviceFrameStore<Device>>(device_, slots, frame_bytes);
  }

  void clean(const CleanStack& stack, FrameRange frames, Region region, std::span<std::byte> pixels) override {
    const std::size_t bytes = frames.count * region.extent().area() * sizeof(float);
    if (bytes > 0) device_.copy_out(pixels.data(), load_clean(device_, stack, frames, region, {}).get(), bytes);
  }

  std::unique_ptr<Workspace> open(const Plan& plan, int held_tiles) override {
    return std::make_unique<DeviceWorkspace<Device>>(device_, plan, held_tiles);
  }

  void transform(Image<Complex>& image, Direction direction) override {
    const auto buffer = upload(device_, image.pixels);
    device_.transform(buffer.get(), image.extent, 1, direction);
    device_.copy_out(image.pixels.data(), buffer.get(), image.pixels.size() * sizeof(Complex));
  }

  std::unique_ptr<Imager> make_imager(const Scene& scene) override {
    return std::make_unique<DeviceImager<Device>>(device_, scene);
  }

  const ImageOperators& operators() const override { return operators_; }

 private:
  Device device_;
  DeviceOperators<Device> operators_{device_};
};

}  // namespace fpmkit
