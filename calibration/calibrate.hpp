#pragma once

#include "reconstruction/backend.hpp"
#include "reconstruction/core/profile.hpp"

namespace fpmkit {

/// Finds from a stack's frames how its microscope differs from the stated one, and where the focus lies. Corrections
/// are kept only where they predict the frames better. docs/calibration.md describes the method. If the stack is a
/// clean one whose specimen drifted, the outcome is for the frames without `drift_px`.
Calibration calibrate(const FrameSource& source, const Options& options, Backend& backend,
                      const Progress& progress = {});

/// Keeps a known instrument's profile, and finds only this stack's focus and drift.
Calibration refocus(const FrameSource& source, const Profile& profile, const Options& options, Backend& backend,
                    const Progress& progress = {});

/// For another colour on a board that is calibrated. Its emitters lie a little elsewhere, so it gets a calibration of
/// its own, unless that fails or turns the board differently, which would invert its phase.
Calibration calibrate_like(const Calibration& sibling, const FrameSource& source, const Options& options,
                           Backend& backend, const Progress& progress = {});

}  // namespace fpmkit
