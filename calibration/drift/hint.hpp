#pragma once

#include "calibration/rig/rig.hpp"

namespace fpmkit {

/// Whether a rig's frames can be searched for drift: the front end must be there to remove it, and must have found
/// none. Shared frames are listed by LED, so their order says nothing of time, and frames that undersample the field
/// cannot be interpolated.
bool may_hide_drift(const Rig& rig, const Profile& profile);

/// A quick look at a solve over all LEDs: whether frames that follow one another are shifted alike against their
/// predictions. Faults of the model shift frames too, but each in its own way.
bool hints_at_drift(TrialBatch& solved);

}  // namespace fpmkit
