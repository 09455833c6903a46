#include "app/pipeline/watch/taken_frames.hpp"

#include "io/setup/led_list.hpp"

namespace fpmkit {
namespace {

class TakenStack final : public FrameSource {
 public:
  TakenStack(std::shared_ptr<const FrameSource> stack, TakenFrames frames, int channel)
      : stack_(std::move(stack)), frames_(std::move(frames)), channel_(channel) {
    for (const auto& frame : frames_) stores_.push_back(frame ? frame->store.lock() : nullptr);
  }

  const StackInfo& info() const override { return stack_->info(); }
  void read(int led, Region region, std::span<std::byte> pixels) const override { stack_->read(led, region, pixels); }

  ResidentFrame resident(int led) const override {
    const int frame = frame_of_led_[led];
    return stores_[frame] ? frames_[frame]->channels[channel_].resident : ResidentFrame{};
  }

  const FrameSample* early_sample(int led) const override {
    const auto& frame = frames_[frame_of_led_[led]];
    if (!frame) return nullptr;
    const std::optional<FrameSample>& sample = frame->channels[channel_].sample;
    return sample ? &*sample : nullptr;
  }

 private:
  std::shared_ptr<const FrameSource> stack_;
  TakenFrames frames_;
  int channel_;
  std::vector<int> frame_of_led_ = frames_of(stack_->info().microscope.leds);
  std::vector<std::shared_ptr<FrameStore>> stores_;
};

}  // namespace

std::shared_ptr<const FrameSource> with_taken_frames(std::shared_ptr<const FrameSource> stack, TakenFrames frames,
                                                     int channel) {
  // Brackets are merged into fewer frames, with other pixels.
  if (std::ssize(frames) != count_frames(stack->info().microscope.leds)) return stack;
  return std::make_shared<TakenStack>(std::move(stack), std::move(frames), channel);
}

}  // namespace fpmkit
