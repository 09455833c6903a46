#pragma once

#include <Eigen/Core>

#include "calibration/drift/prediction.hpp"

namespace fpmkit {

/// The solver absorbs much of a drift, since a frame's shift is a tilt of the phase over its disc, which the field's
/// spectrum can follow as far as overlapping discs agree. This matrix takes the frames' true shifts to those that are
/// left to be seen against the prediction. Both list (row, column) for each frame, in the stack's order.
///
/// It gives nothing for a common shift, nor for one that is a symmetric linear function of the LED's direction, which
/// is the same as defocus or astigmatism.
Eigen::MatrixXd unabsorbed_shifts(const FramePrediction& prediction);

}  // namespace fpmkit
