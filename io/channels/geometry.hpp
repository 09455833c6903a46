#pragma once

#include "io/recording.hpp"

// Errors leave naming the recording to the caller.

namespace fpmkit {

/// Gives the recording one time for each frame, from the setup, else the list, else its file; or none.
void settle_exposures(Recording& recording, const Setup& setup, const LedList& list);

/// The list's LEDs, repeated if the exposures are bracketed. Throws unless they account for the recording's frames.
std::vector<Led> leds_for_frames(const Recording& recording, const Setup& setup, const std::vector<Led>& listed);

/// Nothing is missing from the recording and the setup together. Throws if a value is one that no microscope has.
Microscope settle_microscope(const Recording& recording, const Setup& setup, LedList list);

}  // namespace fpmkit
