#pragma once

#include "reconstruction/backend.hpp"
#include "reconstruction/core/error.hpp"
#include "reconstruction/stages/device.hpp"

// How raw frames get onto a device: whole and ahead of time, or a region at a time.

namespace fpmkit {

template <class Device>
class DeviceFrameStore final : public FrameStore {
 public:
  DeviceFrameStore(Device& device, int slots, std::size_t frame_bytes)
      : device_(device), frame_bytes_(frame_bytes), pixels_(device.template allocate<std::byte>(slots * frame_bytes)) {
    device.finish();  // other threads' streams will fill it
  }

  ResidentFrame put(int slot, const FrameSource& source, int frame) override {
    std::byte* const place = pixels_.get() + slot * frame_bytes_;
    device_.fill(place, 1, frame_bytes_, [&](int, std::span<std::byte> pixels) {
      source.read(frame, whole(source.info().microscope.frame), pixels);
    });
    return {&device_, place};
  }

 private:
  Device& device_;
  std::size_t frame_bytes_;
  BufferOf<Device, std::byte> pixels_;
};

template <class Pixel, class Device>
void cut_region(Device& device, const ResidentFrame* frames, int count, int frame_columns, Region region, Pixel* to) {
  device.for_each({count, region.rows, region.columns}, [=] FPMKIT_SHARED(int frame, int row, int column) {
    const auto* const from = reinterpret_cast<const Pixel*>(frames[frame].pixels);
    to[(std::size_t(frame) * region.rows + row) * region.columns + column] =
        from[std::size_t(region.row + row) * frame_columns + region.column + column];
  });
}

/// Lays a region of some frames end to end at `to`, for any thread to use. Those that are not resident are read.
template <class Device>
void load_raw(Device& device, const FrameSource& source, FrameRange frames, Region region, std::byte* to,
              const std::stop_token& stop) {
  const PixelType type = source.info().pixel_type;
  const int columns = source.info().microscope.frame.columns;
  const std::size_t bytes = region.extent().area() * pixel_bytes(type);
  std::vector<ResidentFrame> resident(frames.count);
  for (int i = 0; i < frames.count; ++i) resident[i] = source.resident(frames.first + i);
  const auto is_here = [&](int i) { return resident[i].device == &device; };

  for (int first = 0, end = 0; first < frames.count; first = end) {
    while (end < frames.count && is_here(end) == is_here(first)) ++end;
    const int count = end - first;
    std::byte* const run = to + first * bytes;
    if (!is_here(first)) {
      device.fill(run, count, bytes, [&](int frame, std::span<std::byte> pixels) {
        if (stop.stop_requested()) throw Cancelled();
        source.read(frames.first + first + frame, region, pixels);
      });
      continue;
    }
    const auto places = upload(device, std::span<const ResidentFrame>(&resident[first], count));
    if (type == PixelType::uint16) {
      cut_region(device, places.get(), count, columns, region, reinterpret_cast<std::uint16_t*>(run));
    } else {
      cut_region(device, places.get(), count, columns, region, reinterpret_cast<float*>(run));
    }
    device.finish();
  }
}

}  // namespace fpmkit
