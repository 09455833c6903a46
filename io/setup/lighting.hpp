#pragma once

#include "io/setup/led_list.hpp"
#include "io/setup/setup.hpp"

namespace fpmkit {

/// The height of LEDs that are known only by their directions. Calibration finds what that leaves of the curvature.
inline constexpr double nominal_height_m = 0.075;

/// Of the setup's list or board; empty if it has neither. An order that is still to be found is taken as rows, and a
/// pitch that is not stated as 4 mm.
LedList stated_led_list(const Setup& setup);

/// Puts a list at the setup's height, else at its own, else at the nominal one, and refracts it by the slide.
std::vector<Led> placed_leds(const LedList& list, const Setup& setup);

/// How many frames a capture with this setup has, if it states the LEDs.
std::optional<int> expected_frame_count(const Setup& setup);

/// The LEDs of a setup that may be unfinished, as they are lit, for drawing. Without a board, a square number of frames
/// is taken as a grid, and any other gives no LEDs. Throws an Error for a value that is not understood.
std::vector<Led> leds_in_lighting_order(const Setup& setup, int frame_count);

/// Repeats each frame's LEDs for as many frames as the exposures show it to have: in turn, or in whole passes. Gives
/// nothing if they do not account for the frames.
std::vector<Led> bracketed_leds(const std::vector<Led>& leds, int frame_count, std::span<const double> exposures_s);

}  // namespace fpmkit
