#pragma once

#include "app/pipeline/input.hpp"

namespace fpmkit {

struct ImportJob {
  Input input;
  std::filesystem::path output;
  bool force = false;  ///< an existing output may be replaced, but never an input
  Options options;
};

/// Writes any input as one HDF5 stack of intensities, with its stated geometry, and returns what it read. A job that
/// fails or is cancelled leaves no file.
Capture import_file(const ImportJob& job, const Progress& progress = {});

}  // namespace fpmkit
