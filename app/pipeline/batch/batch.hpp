#pragma once

#include "app/pipeline/batch/stack_worker.hpp"

namespace fpmkit {

struct BatchJob {
  std::vector<std::filesystem::path> inputs;  ///< stacks, folders to search, and lists of either
  BatchSettings settings;
  Team team;
};

/// Brings every stack's result up to date, and writes the summary. A stack that fails stops no other. Returns when all
/// are settled, by this process or its team, with an outcome for each. If it is cancelled, it writes the summary so far
/// and throws Cancelled.
std::vector<StackOutcome> run_batch(const BatchJob& job, const OnOutcome& on_outcome = {},
                                    const std::stop_token& stop = {});

}  // namespace fpmkit
