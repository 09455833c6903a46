#pragma once

#include "reconstruction/solve/blank_frames.hpp"

namespace fpmkit {

/// A shared frame is as bright as its innermost LED makes it, and is of use to all its LEDs or to none.
void pool_facts(std::span<const int> sharers, std::span<FrameFacts> frames);

/// Settles the weights and the seed's shares of the exposures of one shared frame.
void share_out(std::span<Exposure> sharers, float pupil_radius);

}  // namespace fpmkit
