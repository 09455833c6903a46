#pragma once

#include <functional>

#include "reconstruction/backend.hpp"
#include "reconstruction/core/result.hpp"
#include "reconstruction/solve/running_batch.hpp"

namespace fpmkit {

struct SolvedTile {
  TileResult result;
  TileSetup setup;
  std::vector<float> sweep_errors;
  std::vector<float> exposure_errors;  ///< in the last sweep
};

/// A batch between two sweeps.
struct SweepState {
  double done = 0;  ///< the share of the batch's work
  TileBatch& batch;
  std::span<const SolvedTile> tiles;  ///< with their set-up and their errors so far
};

/// It may throw.
using OnSweep = std::function<void(const SweepState&)>;

PreparedTiles prepare_tiles(const Plan& plan, const Band& band, TileRange tiles);

/// Leaves the tiles' fields in the workspace, from this tile of its grid on.
std::vector<SolvedTile> solve_prepared(const Plan& plan, Workspace& workspace, PreparedTiles prepared, int first_tile,
                                       const OnSweep& on_sweep);

inline std::vector<SolvedTile> solve_batch(const Plan& plan, Workspace& workspace, const Band& band, TileRange tiles,
                                           const OnSweep& on_sweep) {
  return solve_prepared(plan, workspace, prepare_tiles(plan, band, tiles), tiles.first, on_sweep);
}

}  // namespace fpmkit
