#pragma once

#include <span>

#include "reconstruction/plan/led_order.hpp"
#include "reconstruction/solve/darkness.hpp"

namespace fpmkit {

/// One frame within one tile.
struct FrameFacts {
  float inside = 0;  ///< how far its LED lies within the aperture's rim, in spectrum samples; negative outside
  float mean = 0;
  bool usable = false;
  bool shared = false;  ///< whether other LEDs lit it too, so that its level says little of this one
};

/// An LED that stayed off leaves a frame far darker than any of its neighbours on the same side of the rim. Frames
/// within `rim_width` of the rim may rightly be bright or dark, and are not judged.
void drop_blank_frames(std::span<FrameFacts> frames, std::span<const Neighbours> neighbours, const Darkness& darkness,
                       float rim_width);

}  // namespace fpmkit
