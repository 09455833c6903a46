#pragma once

#include "io/arrays/array_file.hpp"
#include "io/hdf5/reader.hpp"

namespace fpmkit::hdf5 {

/// Any HDF5 file, MAT files of version 7.3 included.
std::unique_ptr<ArrayFile> open_array_file(const std::filesystem::path& path);

/// The dataset fits a StackLayout, is within the limits, and lies in the file of this path.
std::shared_ptr<const Frames> open_dataset_frames(const std::filesystem::path& path, Dataset dataset);

}  // namespace fpmkit::hdf5
