#pragma once

#include "reconstruction/backend.hpp"
#include "reconstruction/core/result.hpp"
#include "reconstruction/stitch/tile_shelf.hpp"

namespace fpmkit {

struct PhaseRefinement;

/// From frames to a stitched field. The next band is read while one is solved, and rows are written while the next
/// ones are blended. Throws Cancelled if asked to stop; the sink is finished only on success. The evidence is passed on
/// in the report.
Report reconstruct(const FrameSource& source, const Options& options, Backend& backend, ResultSink& sink,
                   const Progress& progress = {}, Evidence evidence = {});

/// The phases that join a workspace's solved tiles, and level their background. A refinement runs between the two.
std::vector<PhaseCorrection> match_tiles(const Plan& plan, Workspace& workspace, TileShelf& shelf,
                                         const PhaseRefinement* refinement = nullptr);

}  // namespace fpmkit
