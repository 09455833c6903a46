#pragma once

#include "io/output_file.hpp"
#include "reconstruction/core/progress.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// One tiled directory of floats for each plane, with its reduced levels as SubIFDs. Commits the file.
void write_ome_tiff(OutputFile output, const ResultSource& result, bool compress = false,
                    const Progress& progress = {});

}  // namespace fpmkit
