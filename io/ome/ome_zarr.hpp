#pragma once

#include "io/output_folder.hpp"
#include "reconstruction/core/progress.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// OME-Zarr 0.4: one array of planes x rows x columns for each level. Commits the folder.
void write_ome_zarr(OutputFolder output, const ResultSource& result, bool compress = false,
                    const Progress& progress = {});

}  // namespace fpmkit
