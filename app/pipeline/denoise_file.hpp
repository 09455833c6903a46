#pragma once

#include <filesystem>
#include <string>

#include "app/pipeline/input.hpp"

namespace fpmkit {

struct DenoisingJob {
  Input input;
  std::filesystem::path output;
  bool force = false;  ///< an existing output may be replaced, but never the input
  Options options;
};

/// What the front end found, in all colours together.
struct DenoisingSummary {
  std::string device;
  int frames = 0, denoised_frames = 0, frames_with_stray_light = 0, defects = 0;
  float noise = 0;  ///< in counts
  double largest_drift_px = 0;
  std::vector<std::string> notes;
};

/// Runs the front end alone, and writes a stack of floats. A job that fails or is cancelled leaves no file.
DenoisingSummary denoise_file(const DenoisingJob& job, const Progress& progress = {});

}  // namespace fpmkit
