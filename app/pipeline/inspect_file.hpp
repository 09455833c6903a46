#pragma once

#include "app/pipeline/input.hpp"
#include "calibration/diagnosis.hpp"

namespace fpmkit {

/// Whether `reconstruct_file` can make a good picture of this input with these options. Throws if it cannot be read.
/// Of three colours, all are examined and the worst is described.
Diagnosis inspect_file(const Input& input, const Options& options, const Progress& progress = {});

}  // namespace fpmkit
