#pragma once

#include "calibration/drift/prediction.hpp"

namespace fpmkit {

/// Shifts that are a symmetric linear function of the LED's direction fit the frames as well as none: they defocus the
/// field, or make it astigmatic, and the pupil takes the opposite. Only the picture shows them. This gives each frame's
/// shift for the sharpest field, whose gradient is the sparsest; or zeros, unless that field clearly differs.
std::vector<Point> sharpening_shifts_px(const FramePrediction& prediction);

}  // namespace fpmkit
