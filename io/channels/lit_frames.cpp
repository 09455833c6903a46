#include "io/channels/lit_frames.hpp"

#include <stdexcept>

#include "io/pixels/derived_frames.hpp"

namespace fpmkit {
namespace {

bool lies_within(Region region, Extent frame) {
  return region.row >= 0 && region.column >= 0 && region.rows >= 0 && region.columns >= 0 &&
         region.rows <= frame.rows - region.row && region.columns <= frame.columns - region.column;
}

std::shared_ptr<const CameraRecord> camera_of(const Recording& recording, const std::vector<int>& frame_of_led) {
  if (!recording.dark && !recording.flat && recording.exposures_s.empty()) return nullptr;
  const auto camera = std::make_shared<CameraRecord>();
  if (recording.dark) camera->dark = mean_frame(*recording.dark);
  if (recording.flat) camera->flat = mean_frame(*recording.flat);
  if (!recording.exposures_s.empty()) {
    for (const int frame : frame_of_led) camera->exposures_s.push_back(recording.exposures_s.at(frame));
  }
  return camera;
}

class LitFrames final : public FrameSource {
 public:
  LitFrames(const Recording& recording, Microscope microscope)
      : frames_(recording.frames),
        frame_of_led_(frames_of(microscope.leds)),
        info_{.microscope = std::move(microscope),
              .pixel_type = frames_->info().pixel_type,
              .saturation = frames_->info().saturation,
              .rows_per_block = frames_->info().rows_per_block,
              .camera = camera_of(recording, frame_of_led_),
              .noise_before_cleaning = recording.noise_before_cleaning,
              .mask = recording.mask} {}

  const StackInfo& info() const override { return info_; }

  void read(int frame, Region region, std::span<std::byte> pixels) const override {
    const std::size_t byte_count = region.extent().area() * pixel_bytes(info_.pixel_type);
    if (frame < 0 || frame >= info_.frame_count() || !lies_within(region, info_.microscope.frame) ||
        pixels.size() < byte_count) {
      throw std::out_of_range("a read beyond the stack or its buffer");
    }
    if (byte_count > 0) frames_->read(frame_of_led_[frame], 0, region, pixels.first(byte_count));
  }

 private:
  SharedFrames frames_;
  std::vector<int> frame_of_led_;
  StackInfo info_;
};

}  // namespace

std::unique_ptr<FrameSource> make_stack(const Recording& recording, Microscope microscope) {
  return std::make_unique<LitFrames>(recording, std::move(microscope));
}

}  // namespace fpmkit
