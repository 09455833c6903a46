#pragma once

#include "calibration/fit/pose_fit.hpp"

namespace fpmkit {

/// Refines a profile inside the solve, at all sites together. Each round starts the object afresh, since an object that
/// has grown into a wrong geometry defends it.
class Refinement {
 public:
  /// One trial for each of the rig's sites, which differ only in their pupils.
  Refinement(const Rig& rig, std::span<const Trial> trials);

  struct Round {
    double reach = 0;  ///< which LEDs take part, in multiples of the NA
    int sweeps = 0;
    std::array<bool, pose_value_count> free{};
    bool nearly_there = false;  ///< whether every disc is within a sample of its place
    bool single_leds = false;
  };
  /// Returns how far the discs moved, in samples.
  double run(const Round& round);

  /// One for each site, with that site's pupil.
  std::vector<Trial> trials(const Profile& geometry) const;
  /// The smooth field through the sites' pupils.
  PupilField pupil_field() const;
  /// Negates the light's direction for every LED and place. With the pupils to match, that fits just as well.
  void negate();

  Profile profile;
  Pose uncertainty, samples_per_unit;
  double misfit = 0;  ///< as the last round ended

 private:
  void move_discs(TrialBatch& batch) const;
  void keep_pupils_and_brightness(TrialBatch& batch);

  const Rig& rig_;
  std::vector<PupilModel> pupils_;
  std::vector<double> site_weights_;
};

}  // namespace fpmkit
