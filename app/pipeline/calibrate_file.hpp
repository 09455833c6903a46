#pragma once

#include <filesystem>
#include <optional>

#include "app/pipeline/input.hpp"

namespace fpmkit {

struct CalibrationJob {
  Input input;  ///< of its profile, only the setup counts
  std::filesystem::path profile;
  std::optional<std::filesystem::path> plot;  ///< the stated against the found LEDs
  bool force = false;
  Options options;
};

/// A capture's setup for a profile of this name. A list of LEDs goes into the profile itself, and other files get the
/// names by which it can reach them, or else a note in the capture.
Setup portable_setup(Capture& capture, const std::filesystem::path& profile);

/// From an input to an instrument profile, which repeats the stated setup. Of three colours, green is calibrated.
/// Throws, and writes nothing, if the stack cannot be calibrated.
Calibration calibrate_file(const CalibrationJob& job, const Progress& progress = {});

}  // namespace fpmkit
