#pragma once

#include <vector>

#include "datasets/settings.hpp"

namespace fpmkit {

/// In the order of the frames: a grid row by row, rings from the centre outwards.
std::vector<Led> board_leds(const BoardSettings& board);

/// The LEDs that light this one's frame, itself included, in order.
std::vector<int> lit_together(const std::vector<Led>& leds, int led);

/// Groups the dark-field LEDs so many to a frame: at like angles to the axis, so that none drowns the others, and far
/// apart round it.
void multiplex(std::vector<Led>& leds, int per_frame, double numerical_aperture);

/// Where the stated LEDs really are.
std::vector<Led> misplace(std::vector<Led> leds, const Misalignment& misalignment);

/// Log-normal factors with a median of 1.
std::vector<double> led_brightness(int led_count, double scatter, std::uint64_t seed);

}  // namespace fpmkit
