#pragma once

#include <filesystem>
#include <optional>

#include "app/pipeline/process_capture.hpp"

namespace fpmkit {

struct ReconstructionJob {
  Input input;
  std::filesystem::path result;
  std::optional<std::filesystem::path> preview;  ///< a before-and-after picture
  bool sharpen_preview = false;
  bool force = false;  ///< existing outputs may be replaced, but never the input
  Processing processing;
};

/// From a stack's file to the result's. A destination that cannot be written is refused before the solve, and a job
/// that fails or is cancelled leaves no file.
Report reconstruct_file(const ReconstructionJob& job, const Progress& progress = {});

}  // namespace fpmkit
