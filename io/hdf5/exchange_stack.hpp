#pragma once

#include "io/recording.hpp"

namespace fpmkit::hdf5 {

/// The frames of an HDF5 file, and whichever fields of the exchange layout it has: one recording, or red, green and
/// blue. Errors leave naming the file to the caller.
std::vector<Recording> read_recordings(const std::filesystem::path& path, const ReadRequest& request);

}  // namespace fpmkit::hdf5
