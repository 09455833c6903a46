#pragma once

#include <span>
#include <vector>

#include "reconstruction/physics/update.hpp"
#include "reconstruction/plan/step_range.hpp"

// While the pupil rests, updates whose discs lie apart do not see one another. A round of them can be made at once,
// with the very result of making them in turn, which lets a few tiles keep many workers busy.

namespace fpmkit {

/// Reorders frames, which come from the axis outwards, from `first` on, so that long runs of them lie apart. Each still
/// follows enough of its inner neighbours. `centres` gives each frame's disc, in spectrum samples.
void deal_apart(std::span<int> frames, int first, std::span<const Point> centres, float pupil_radius);

/// Cuts these steps into rounds that hold in every tile, for a sweeper with this overhang.
std::vector<StepRange> split_into_rounds(const TileShape& shape, std::span<const Exposure> exposures, StepRange steps,
                                         Index overhang);

}  // namespace fpmkit
