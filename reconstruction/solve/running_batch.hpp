#pragma once

#include "reconstruction/backend.hpp"
#include "reconstruction/solve/schedule.hpp"

namespace fpmkit {

/// Tiles that are set up, and whose pixels lie on a device. They may come from several stacks.
struct PreparedTiles {
  std::vector<TileSetup> setups;
  std::vector<Exposure> exposures;
};

/// A batch on a back end, with the host's state for each of its tiles.
struct RunningBatch {
  struct Entry {
    const Microscope* microscope = nullptr;
    SurveyedTile tile;
  };

  RunningBatch(const Plan& plan, Workspace& workspace, PreparedTiles prepared);
  RunningBatch(const Plan& plan, Workspace& workspace, std::span<const Entry> entries);

  /// One sweep of the active tiles. `next(tile, fit)` gives each one's stride for the sweep after.
  void sweep(SweepScope scope, const std::function<Stride(int, const TileFit&)>& next);
  std::vector<TileControl> controls() const;
  int size() const { return int(setups.size()); }

  std::vector<TileSetup> setups;
  std::vector<Exposure> first_exposures;
  std::vector<Steering> steering;
  std::unique_ptr<TileBatch> tiles;
};

PreparedTiles prepare_tiles(const Plan& plan, std::span<const RunningBatch::Entry> entries);

}  // namespace fpmkit
