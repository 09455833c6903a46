#include "app/pipeline/watch/rehearsal.hpp"

#include <algorithm>

namespace fpmkit {
namespace {

struct BlankFrames final : Frames {
  explicit BlankFrames(const FramesInfo& given) : stated(given) {}
  const FramesInfo& info() const override { return stated; }
  void read(int, int, Region, std::span<std::byte> pixels) const override { std::ranges::fill(pixels, std::byte{}); }

  FramesInfo stated;
};

}  // namespace

void rehearse(const BatchSettings& settings, const FramesInfo& frames, DevicePool& devices,
              const std::stop_token& stop) try {
  DevicePool::Lease lease = devices.lease(1, stop);
  if (lease.backend().info().is_host) return;
  Options options = lease.processing().options;
  options.calibrate = options.refine = false;
  options.iterations = 1;
  Input input = settings.input;
  input.arrays = {std::make_shared<BlankFrames>(frames)};
  if (stated(stated_setup(input), "board")) input.setup["order"] = "rows";  // blank frames show none
  NoResult nowhere;
  process_channel(open_input(input, options), 0, {options}, lease.backend(), nowhere, {.stop = stop});
} catch (const std::exception&) {
  return;  // whatever matters comes up again with the real frames
}

}  // namespace fpmkit
