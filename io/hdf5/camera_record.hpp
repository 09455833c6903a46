#pragma once

#include "io/hdf5/reader.hpp"
#include "io/pixels/orientation.hpp"
#include "io/recording.hpp"

namespace fpmkit::hdf5 {

/// Sets whichever of the dark frame, the flat frame and the exposure times the file has.
void read_camera_record(const Reader& file, const FramesInfo& stored, FrameOrientation orientation,
                        Recording& recording);

}  // namespace fpmkit::hdf5
