#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/process_capture.hpp"

namespace fpmkit {

/// What a batch or a watch does with each stack.
struct BatchSettings {
  std::filesystem::path output_folder;  ///< made if it is missing
  Input input;                          ///< the setup and the profile; each stack brings its own path
  Processing processing;                ///< its memory budgets are for all stacks together
  bool preview = false;                 ///< draws NAME.png beside NAME.h5
  bool force = false;                   ///< redoes complete results too
  bool calibrate_once = false;          ///< on the first stack that allows it
  /// The stacks of one folder are time points, each of which starts from the last one's pupils. Without a profile, it
  /// calibrates once.
  bool time_lapse = false;
  std::optional<int> most_jobs;  ///< stacks in flight in this process; if empty, as many as fill the device
  std::function<std::unique_ptr<Backend>(const Options&)> make_backend = choose_backend;
};

}  // namespace fpmkit
