#pragma once

#include <optional>

#include "calibration/rig/rig.hpp"

namespace fpmkit {

/// A geometry good to about a spectrum sample in bright field, in focus at the rig's first site.
struct FirstGuess {
  std::optional<Trial> trial;
  std::string reason;         ///< for the phase's sign, or for there being no guess; empty if nothing settled the sign
  bool has_specimen = false;  ///< without a trial: whether a focus may still be found
};

/// Also sets the sites' trust.
FirstGuess make_first_guess(Rig& rig);

}  // namespace fpmkit
