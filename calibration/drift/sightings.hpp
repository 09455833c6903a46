#pragma once

#include "calibration/drift/prediction.hpp"
#include "reconstruction/front_end/optical_flow.hpp"

namespace fpmkit {

/// A frame as it was captured, against its prediction.
struct Sighting {
  int frame = 0;
  Flow flow;         ///< from the prediction to the frame
  float weight = 0;  ///< the frame's own, in the solve

  /// The share of the frame's detail that the prediction misses.
  double unexplained() const;
  /// Times the flow's sums of slopes, this is roughly the inverse of its step's covariance.
  double trust() const;
};

/// For these frames of a stack, each predicted with its drift, if that list is not empty.
std::vector<Sighting> sight_frames(const FramePrediction& prediction, const FrameSource& captured,
                                   std::span<const int> frames, std::span<const Point> drift_px);

}  // namespace fpmkit
