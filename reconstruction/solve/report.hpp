#pragma once

#include "reconstruction/solve/solve_batch.hpp"

namespace fpmkit {

/// Sums up all tiles of a plan.
std::vector<float> residual_per_sweep(std::span<const SolvedTile> tiles);

Report make_report(const Plan& plan, std::vector<SolvedTile> tiles, std::string device);

}  // namespace fpmkit
