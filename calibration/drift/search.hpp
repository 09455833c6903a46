#pragma once

#include <functional>

#include "calibration/rig/rig.hpp"

namespace fpmkit {

/// Finds the specimen's drift by turns: solves the rig's first site, measures each frame against its prediction, and
/// takes what that shows out of the frames. Drift misleads a calibration, so `calibrate_again` is given the frames
/// without it. Returns `as_still` unless the drift predicts the captured frames clearly better.
Calibration allow_for_drift(Rig rig, Calibration as_still,
                            const std::function<Calibration(const FrameSource&)>& calibrate_again);

}  // namespace fpmkit
