#pragma once

#include "app/pipeline/batch/stack_worker.hpp"

namespace fpmkit {

struct WatchJob {
  std::filesystem::path folder;  ///< in which stack files, frames, or folders of either arrive
  BatchSettings settings;
  /// How long files must stay as they are to count as whole. If empty: 0.05 s for frames, and 1 s for a stack's file.
  std::optional<double> settle_s;
  double patience_s = 60;  ///< after which a stack that is still not whole is reported; it is taken if it goes on
  // Either of these ends the watch.
  std::optional<int> stack_count;
  std::optional<double> idle_s;
};

struct WatchEvents {
  /// A folder has gained whole frames. `expected` is 0 if the setup does not tell. Called on the watching thread.
  std::function<void(const std::filesystem::path& folder, int landed, int expected)> on_frames;
  OnOutcome on_outcome;
};

/// Reconstructs each stack in a folder as soon as it is whole, and again if it changes. The results, their names and
/// the summary are those of a batch. `progress` is told of each solve in turn, on another thread. Asking it to stop
/// ends the watch, which then returns each stack's latest outcome.
std::vector<StackOutcome> watch_folder(const WatchJob& job, const WatchEvents& events = {},
                                       const Progress& progress = {});

}  // namespace fpmkit
