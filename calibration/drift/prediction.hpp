#pragma once

#include "calibration/rig/rig.hpp"

namespace fpmkit {

/// The frames that a batch's first trial predicts, from its field and its pupil as they stand. Its tiles must not be
/// binned.
class FramePrediction {
 public:
  explicit FramePrediction(TrialBatch& batch);

  /// The part of the site in which the prediction holds: on the camera, and in the tile's grid of camera pixels.
  Region region() const { return region_; }
  Region region_in_tile() const { return region_in_tile_; }
  /// The intensity of one exposure, in no particular unit, had the specimen moved so far. Thread-safe.
  Image<float> frame(const Exposure& exposure, Point drift_px) const;
  /// Of the field; 0 where it holds nothing.
  Complex spectrum_at(Index frequency) const;

  TileShape shape;
  std::vector<Exposure> exposures;

 private:
  StepSizes sizes_;
  Region region_, region_in_tile_;
  Image<Complex> spectrum_, pupil_;
};

}  // namespace fpmkit
