#pragma once

#include <optional>

#include "calibration/rig/rig.hpp"

namespace fpmkit {

/// A geometry good to about a spectrum sample in bright field, in focus at the rig's first site. Every LED may
/// yet have to be negated.
struct FirstGuess {
  std::optional<Trial> trial;
  std::optional<double> curvature_doubt_per_m;  ///< empty if the sites do not show the light's curvature
  std::string reason;                           ///< for there being no trial
  bool has_specimen = false;                    ///< without a trial: whether a focus may still be found
};

/// Also sets the sites' trust.
FirstGuess make_first_guess(Rig& rig);

}  // namespace fpmkit
