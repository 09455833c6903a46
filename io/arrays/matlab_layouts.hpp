#pragma once

#include "io/recording.hpp"

namespace fpmkit {

/// A MAT file of version 5 or 7.3, with the geometry that the Zheng, Waller or Caltech layout holds. Errors leave
/// naming the file to the caller.
Recording read_matlab_recording(const std::filesystem::path& path, const ReadRequest& request);

}  // namespace fpmkit
