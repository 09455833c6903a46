#pragma once

#include "reconstruction/core/crop.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
#include "reconstruction/front_end/passes.hpp"
#include "reconstruction/stages/device_frames.hpp"

namespace fpmkit {

/// Follows a recipe on a device, for one region of a run of frames.
template <class Device>
class Cleaner {
 public:
  Cleaner(Device& device, const Recipe& recipe, FrameRange frames, Region wanted)
      : device_(device),
        recipe_(recipe),
        filters_(std::span(recipe.filters).subspan(frames.first, frames.count)),
        wanted_(wanted),
        held_(with_halo(wanted)),
        together_(int(clamped<std::size_t>(Device::pixels_per_pass / held_.extent().area(), 1, frames.count))),
        levels_(upload(device, std::span(recipe.levels).subspan(frames.first, frames.count))),
        corrected_(device.template allocate<float>(together_ * held_.extent().area())) {
    const std::vector<Defect> defects = defects_within(recipe.defects, held_);
    defects_ = upload(device, defects);
    defect_count_ = int(defects.size());
    if (recipe.dark.pixels.empty()) return;
    dark_ = upload(device, cropped(recipe.dark, held_).pixels);
    flat_gain_ = upload(device, cropped(recipe.flat_gain, held_).pixels);
  }

  /// The raw pixels that it needs.
  Region held() const { return held_; }

  /// A frame's output may overwrite its own raw pixels and those of earlier frames.
  template <class Pixel>
  void clean(const Pixel* raw, float* to) {
    for (int first = 0; first < std::ssize(filters_); first += together_) {
      const int count = smaller(together_, int(filters_.size()) - first);
      const RawView view{
          held_, count, levels_.get() + first, dark_.get(), flat_gain_.get(), recipe_.dark_level, recipe_.clipped};
      const auto correct = dark_ ? correct_levels<true, Device, Pixel> : correct_levels<false, Device, Pixel>;
      correct(device_, view, raw + first * held_.extent().area(), corrected_.get());
      fill_defects(device_, defects_.get(), defect_count_, held_, count, corrected_.get());
      filter(filters_.subspan(first, count), to + first * wanted_.extent().area());
    }
  }

 private:
  /// Room for the filters and the drift, and for the neighbours of a defect among their pixels.
  Region with_halo(Region region) const {
    int halo = 0;
    for (const FrameFilter& each : filters_) {
      halo = larger(halo, 1 + each.filter.side / 2 + larger(std::abs(each.shift.row), std::abs(each.shift.column)));
    }
    const int side_halo = round_up(halo, 4);  // keeps wide loads aligned
    const int top = larger(region.row - halo, 0), left = larger(region.column - side_halo, 0);
    return {top, left, smaller(region.end_row() + halo, recipe_.frame.rows) - top,
            smaller(region.end_column() + side_halo, recipe_.frame.columns) - left};
  }

  /// Neighbouring frames with the same filter share a launch.
  void filter(std::span<const FrameFilter> filters, float* to) {
    for (int first = 0, end = 0; first < std::ssize(filters); first = end) {
      const FrameFilter& each = filters[first];
      while (end < std::ssize(filters) && filters[end] == each) ++end;
      const Region source{wanted_.row + each.shift.row, wanted_.column + each.shift.column, wanted_.rows,
                          wanted_.columns};
      const Region within{source.row - held_.row, source.column - held_.column, source.rows, source.columns};
      const Convolution all{corrected_.get(), held_.extent(), int(filters.size()), within, to, each.largest_change};
      const Convolution run = all.part(first, end - first);
      device_.convolve(each.filter, run);
      if (each.shift != Index{}) mask_unseen(device_, source, whole(recipe_.frame), run.count, run.to);
    }
  }

  Device& device_;
  const Recipe& recipe_;
  std::span<const FrameFilter> filters_;
  Region wanted_, held_;
  int together_, defect_count_ = 0;
  BufferOf<Device, FrameLevels> levels_;
  BufferOf<Device, float> corrected_, dark_, flat_gain_;
  BufferOf<Device, Defect> defects_;
};

/// Reads and cleans a region of some frames. The buffer starts with their floats, end to end.
template <class Device>
BufferOf<Device, std::byte> load_clean(Device& device, const CleanStack& stack, FrameRange frames, Region region,
                                       const std::stop_token& stop) {
  Cleaner cleaner(device, stack.recipe(), frames, region);
  const PixelType type = stack.raw().info().pixel_type;
  const std::size_t raw_bytes = cleaner.held().extent().area() * pixel_bytes(type);
  const std::size_t slot_bytes = larger(raw_bytes, region.extent().area() * sizeof(float));
  auto buffer = device.template allocate<std::byte>(frames.count * slot_bytes);
  // The raw frames wait at the buffer's end, where the output reaches them only after they have been read.
  std::byte* const raw = buffer.get() + frames.count * (slot_bytes - raw_bytes);
  load_raw(device, stack.raw(), frames, cleaner.held(), raw, stop);
  auto* const to = reinterpret_cast<float*>(buffer.get());
  if (type == PixelType::uint16) {
    cleaner.clean(reinterpret_cast<const std::uint16_t*>(raw), to);
  } else {
    cleaner.clean(reinterpret_cast<const float*>(raw), to);
  }
  device.finish();  // another thread's stream will read it
  return buffer;
}

}  // namespace fpmkit
