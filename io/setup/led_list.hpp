#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "reconstruction/core/microscope.hpp"

namespace fpmkit {

/// LEDs as a file lists them. Frames follow in the order in which their first LEDs appear.
struct LedList {
  std::vector<Led> leds;            ///< heights are 0 if the list has none
  bool holds_directions = false;    ///< the positions are illumination NAs
  std::vector<double> exposures_s;  ///< of each frame; may be empty
};

/// What has gone into a stack's LED positions beyond a centred board or a list. A stack that is made from it keeps
/// this, so that one profile gives both the same positions.
struct BoardPlacement {
  Point board_shift_m;  ///< a stated board is shifted, then turned
  double board_rotation_rad = 0;
  bool includes_slide = false;
};

/// The stored frame of each LED. LEDs of one group share theirs.
std::vector<int> frames_of(std::span<const Led> leds);
/// The first LED of each stored frame.
std::vector<int> first_leds(std::span<const Led> leds);
int count_frames(std::span<const Led> leds);

/// Groups and orders LEDs by the numbers of their frames, which count from 0 or 1. Exposures come one for each LED.
void assign_frames(LedList& list, std::span<const double> frame_numbers);

/// Errors name the line or the LED, and leave naming the file to the caller.
LedList parse_led_table(std::string_view text);
LedList parse_illuminate_json(std::string_view text);
/// Either of them.
LedList parse_led_list(std::string_view text);

/// A Setup's `leds` is the list itself if it has several lines, and otherwise a file's name.
inline bool is_inline_list(std::string_view statement) { return statement.contains('\n'); }

}  // namespace fpmkit
