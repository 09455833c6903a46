#pragma once

#include "calibration/rig/rig.hpp"

namespace fpmkit {

/// For each trial, its own pupil with the defocus that fits best. A pupil cannot be recovered from far out of focus, so
/// this tries planes over the whole range, unless the options give one.
std::vector<Trial> focused(const Rig& rig, std::vector<Trial> trials);

/// A smooth field through the sites' pupils. A site counts as much as it holds detail.
PupilField fit_pupil_field(const Microscope& microscope, std::span<const Point> centres_px,
                           std::span<const PupilModel> pupils, std::span<const double> weights);

}  // namespace fpmkit
