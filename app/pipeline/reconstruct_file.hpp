#pragma once

#include <filesystem>
#include <optional>

#include "app/pipeline/export_file.hpp"
#include "app/pipeline/process_capture.hpp"

namespace fpmkit {

struct ReconstructionJob {
  Input input;
  std::filesystem::path result;                  ///< its extension chooses the format
  std::optional<std::filesystem::path> preview;  ///< a before-and-after picture
  ExportSettings output;
  bool force = false;  ///< existing outputs may be replaced, but never the input
  Processing processing;
};

struct ReconstructionSummary {
  std::vector<Report> reports;     ///< one for each channel
  std::vector<std::string> notes;  ///< the capture's
};

/// From a stack's file to the result's. A destination that cannot be written is refused before the solve, and a job
/// that fails or is cancelled before its result is whole leaves no file.
ReconstructionSummary reconstruct_file(const ReconstructionJob& job, const Progress& progress = {});

/// The same for a capture that is already open. `job.input` is not used.
ReconstructionSummary reconstruct_file(const Capture& capture, const ReconstructionJob& job, Backend& backend,
                                       const Progress& progress = {});

}  // namespace fpmkit
