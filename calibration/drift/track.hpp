#pragma once

#include "calibration/drift/sightings.hpp"

namespace fpmkit {

/// The likeliest drift of each frame, given a sighting of each in the stack's order, against the prediction of a solve
/// that had `assumed_px` removed. The specimen is taken to move steadily, to wander, and perhaps to jump, each as much
/// as the sightings call for. The frame nearest the axis stays where it is.
std::vector<Point> fit_track(const FramePrediction& prediction, std::span<const Sighting> sightings,
                             std::span<const Point> assumed_px);

}  // namespace fpmkit
