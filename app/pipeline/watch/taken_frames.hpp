#pragma once

#include "reconstruction/backend.hpp"
#include "reconstruction/front_end/frame_sample.hpp"

namespace fpmkit {

/// What was done with a recorded frame as it landed.
struct TakenFrame {
  struct Channel {
    std::optional<FrameSample> sample;
    ResidentFrame resident;
  };
  std::vector<Channel> channels;
  std::weak_ptr<FrameStore> store;  ///< the channels are resident for as long as it lasts
};

/// One for each recorded frame, which is null if it was not taken.
using TakenFrames = std::vector<std::shared_ptr<const TakenFrame>>;

/// The same stack, which also offers one channel of what was taken, and keeps that on the device.
std::shared_ptr<const FrameSource> with_taken_frames(std::shared_ptr<const FrameSource> stack, TakenFrames frames,
                                                     int channel);

}  // namespace fpmkit
