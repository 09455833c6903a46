#pragma once

#include <optional>
#include <string>

#include "calibration/fit/refinement.hpp"

// Negating every LED conjugates the specimen and fits the frames just as well, so physics has to decide: light from an
// LED diverges, and a specimen delays it.

namespace fpmkit {

/// Negates the refinement if need be, but leaves the stated orientation only on clear evidence. Returns the reason,
/// which is empty if the frames do not tell. The doubt is empty if the sites do not show the light's curvature.
/// The pose must be refined first: an error of a sample bends a transparent specimen's smooth phase by radians.
std::string settle_handedness(const Rig& rig, Refinement& refinement, std::optional<double> curvature_doubt_per_m);

}  // namespace fpmkit
