#pragma once

#include <functional>

#include "reconstruction/backend.hpp"
#include "reconstruction/core/result.hpp"
#include "reconstruction/solve/tile_setup.hpp"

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

/// Solves tiles of a band and leaves their fields in the workspace. `on_sweep` may throw.
std::vector<SolvedTile> solve_batch(const Plan& plan, Workspace& workspace, const Band& band, TileRange tiles,
                                    const std::function<void(const SweepState&)>& on_sweep);

}  // namespace fpmkit
