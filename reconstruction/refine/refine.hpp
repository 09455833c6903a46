#pragma once

#include "reconstruction/refine/windows.hpp"
#include "reconstruction/stitch/tile_shelf.hpp"

namespace fpmkit {

/// The whole-field refinement of the smooth phase. The frames whose LEDs lie near the aperture's rim show that phase
/// best, but depend on light from well outside a tile. Here they are compared with windows cut from the joined field.
struct PhaseRefinement {
  const Windows& windows;
  const FrameSource& source;
  int windows_at_once = 1;
  Progress progress;

  /// Adds the phase that it finds to the patches, and to all that the workspace blends from now on.
  void run(Workspace& workspace, TileShelf& shelf, std::span<const PhaseCorrection> corrections,
           std::span<Patch> patches) const;
};

}  // namespace fpmkit
