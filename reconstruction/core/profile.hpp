#pragma once

#include <string>
#include <vector>

#include "reconstruction/core/microscope.hpp"

namespace fpmkit {

/// How the board's axes run against the camera's. The transposition comes first.
struct Orientation {
  bool transposed = false, rows_reversed = false, columns_reversed = false;

  Point operator()(Point p) const {
    if (transposed) p = {p.column, p.row};
    return {rows_reversed ? -p.row : p.row, columns_reversed ? -p.column : p.column};
  }
  bool operator==(const Orientation&) const = default;
};

/// The continuous part of a calibration. The board is oriented, rotated, tilted and then moved.
struct Pose {
  Point shift_m;
  double rotation_rad = 0;   ///< from the columns' axis to the rows'
  double height_change = 0;  ///< as a share of the stated height
  Point tilt_rad;            ///< the slope of the board's height along each axis
  double field_curvature_per_m = 0;
  double numerical_aperture = 0;
};

/// How a real microscope differs from what its stacks state.
struct Profile {
  Orientation orientation;
  Pose pose;
  double response_exponent = 1;  ///< the intensity is the stored value to this power
  PupilField pupil;
  std::vector<double> brightness;    ///< of each LED; empty if all are equal
  std::vector<Point> led_offsets_m;  ///< of each LED from its place on the posed board; empty if there are none
};

struct Calibration {
  Profile profile;
  Pose uncertainty;                ///< one standard deviation of each value
  bool succeeded = false;          ///< if not, the profile changes nothing and a note says why
  bool sign_is_settled = false;    ///< whether the frames show that the phase is not inverted
  std::vector<std::string> notes;  ///< what was changed, and on what evidence
  /// How far the specimen had moved in each frame, if that showed only against predicted frames. It belongs to one
  /// stack, so no profile keeps it.
  std::vector<Point> drift_px;
};

/// Throws an Error if the profile is for another number of LEDs.
Microscope apply_profile(const Profile& profile, Microscope stated);

/// The height that `Pose::height_change` is a share of: that of the farthest LED's plane.
double board_height_m(const Microscope& microscope);

}  // namespace fpmkit
