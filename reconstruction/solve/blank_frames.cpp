#include "reconstruction/solve/blank_frames.hpp"

#include <algorithm>

namespace fpmkit {

void drop_blank_frames(std::span<FrameFacts> frames, std::span<const Neighbours> neighbours, const Darkness& darkness,
                       float rim_width) {
  constexpr float blank_share = 0.05f;
  const std::vector<FrameFacts> before(frames.begin(), frames.end());
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    if (frames[frame].shared || std::abs(frames[frame].inside) < rim_width) continue;
    float dimmest = FLT_MAX;
    for (const int other : neighbours[frame]) {
      const bool darker_kind = before[frame].inside > 0 && before[other].inside < rim_width;
      if (before[other].usable && !before[other].shared && !darker_kind)
        dimmest = std::min(dimmest, before[other].mean - darkness.level);
    }
    const bool telling = dimmest < FLT_MAX && dimmest > darkness.noise;
    if (telling && frames[frame].mean - darkness.level < blank_share * dimmest) frames[frame].usable = false;
  }
}

}  // namespace fpmkit
