#pragma once

#include "io/recording.hpp"

namespace fpmkit {

/// A stack with a frame for each LED, over a recording with one plane. LEDs of a group read the same stored frame.
std::unique_ptr<FrameSource> make_stack(const Recording& recording, Microscope microscope);

}  // namespace fpmkit
