#include "app/pipeline/watch/intake.hpp"

#include <algorithm>

#include "io/channels/colours.hpp"
#include "io/channels/lit_frames.hpp"

namespace fpmkit {
namespace {

std::size_t share_of(const DeviceInfo& device, const Options& options) {
  constexpr int parts = 3;  // the others hold a solve's bands, tiles and result
  return device.is_host ? 0 : std::min(options.gpu_memory_bytes.value_or(SIZE_MAX), device.free_bytes) / parts;
}

/// Opening a capture may add these two, which change no pixel.
Setup without_order_and_aperture(Setup setup) {
  setup.erase("order");
  setup.erase(aperture_key);
  return setup;
}

}  // namespace

Intake::Intake(Setup setup, const Options& options, Backend& backend, int stack_count, int frames_per_stack)
    : setup_(without_order_and_aperture(std::move(setup))),
      takes_samples_(options.denoise),
      backend_(backend),
      most_frames_(std::size_t(stack_count) * frames_per_stack),
      frames_per_stack_(frames_per_stack),
      share_bytes_(share_of(backend.info(), options)) {}

std::shared_ptr<const TakenFrame> Intake::take(const Recording& recording, int frame) try {
  const std::vector<Recording> colours = separate_colours({recording}, setup_);
  const FramesInfo& info = colours[0].frames->info();
  const int channels = int(colours.size());
  const auto taken = std::make_shared<TakenFrame>(std::vector<TakenFrame::Channel>(channels));
  const std::optional<int> slot = admit(taken, {channels, info.extent.area() * pixel_bytes(info.pixel_type)});
  if (!slot) return nullptr;
  const std::shared_ptr<FrameStore> store = taken->store.lock();
  for (int i = 0; i < channels; ++i) {
    const auto stack =
        make_stack({.frames = colours[i].frames}, {.leds = std::vector<Led>(frame + 1), .frame = info.extent});
    if (store) taken->channels[i].resident = store->put(*slot * channels + i, *stack, frame);
    if (takes_samples_) taken->channels[i].sample = sample_frame(*stack, frame, {});
  }
  return taken;
} catch (const std::exception&) {
  return nullptr;  // whatever matters comes up again in the solve
}

std::optional<int> Intake::admit(const std::shared_ptr<TakenFrame>& frame, FrameSize size) {
  const auto is_free = [](const auto& slot) { return slot.expired(); };
  const std::scoped_lock lock(mutex_);
  if ((!store_ || size != size_) && std::ranges::all_of(slots_, is_free)) make_room(size);
  const auto slot = std::ranges::find_if(slots_, is_free);
  if (size != size_ || slot == slots_.end()) return std::nullopt;
  *slot = frame;
  frame->store = store_;
  return int(slot - slots_.begin());
}

void Intake::make_room(FrameSize size) {
  store_.reset();
  size_ = size;
  slots_.assign(most_frames_, {});
  const std::size_t fitting = std::min(most_frames_, share_bytes_ / (size.channels * size.channel_bytes));
  if (!may_use_device_ || fitting == 0 || fitting < frames_per_stack_) return;
  try {
    store_ = backend_.reserve_frames(int(fitting) * size.channels, size.channel_bytes);
    slots_.resize(fitting);
  } catch (const std::exception&) {
    return;  // the frames are only sampled
  }
}

Capture Intake::attach(Capture capture, const TakenFrames& frames) const {
  if (without_order_and_aperture(capture.setup) != setup_) return capture;  // its profile has been edited since
  for (int i = 0; auto& stack : capture.channels) stack = with_taken_frames(std::move(stack), frames, i++);
  return capture;
}

void Intake::allow_device(bool is_allowed) {
  const std::scoped_lock lock(mutex_);
  may_use_device_ = is_allowed;
  if (!is_allowed) store_.reset();
}

}  // namespace fpmkit
