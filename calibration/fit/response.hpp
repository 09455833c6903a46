#pragma once

#include "calibration/rig/rig.hpp"

namespace fpmkit {

/// Two unstated things that brighten dark-field frames, and can pass for one another.
struct Response {
  double exponent = 1;  ///< the intensity is the stored value to this power
  /// The longer exposure of all dark-field frames. Single LEDs cannot follow it, since the object takes up what they
  /// share.
  double dark_field_gain = 1;
};

/// Whichever of the two explains the frames better, if either does so clearly.
Response find_response(const Rig& rig, const Trial& trial);

/// The profile's LEDs with this brightness in dark field, and 1 in bright field.
Profile with_dark_field_gain(const Rig& rig, Profile profile, double gain);

}  // namespace fpmkit
