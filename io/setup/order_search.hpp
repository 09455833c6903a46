#pragma once

#include <span>
#include <string>

#include "io/recording.hpp"
#include "io/setup/board.hpp"
#include "reconstruction/core/progress.hpp"

namespace fpmkit {

struct FoundOrder {
  std::string order;     ///< as `parse_order` takes it; empty if the frames do not settle it
  std::string evidence;  ///< what was seen, or why it is not enough
};

/// Finds how a grid or disc was lit, from one frame for each LED, up to the flips and the transposition that
/// calibration finds. Frames grow dimmer away from the centre. And LEDs next to each other share most of their
/// spectrum, so their frames show the same edges.
FoundOrder find_order(const Board& board, const Recording& recording, std::span<const int> frame_of_led,
                      const Progress& progress = {});

}  // namespace fpmkit
