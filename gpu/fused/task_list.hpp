#pragma once

#include <span>
#include <vector>

#include "reconstruction/plan/step_range.hpp"

namespace fpmkit {

/// Steps of one tile that one block makes in turn.
struct alignas(16) Task {
  int tile = 0;  ///< among the active ones
  StepRange steps;
  int after = 0;  ///< so many of the tile's steps must be done first
};

/// Each block's tasks, in its order: block b has those from starts[b] up to starts[b + 1]. With all blocks resident,
/// none waits for ever.
struct TaskList {
  std::vector<Task> tasks;
  std::vector<int> starts;
};

/// Shares out a sweep of so many steps, whose last ones may form rounds, among at most so many blocks.
TaskList list_tasks(int tiles, int steps, std::span<const StepRange> rounds, int most_blocks);

}  // namespace fpmkit
