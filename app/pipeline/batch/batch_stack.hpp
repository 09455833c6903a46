#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "app/pipeline/input.hpp"

namespace fpmkit {

inline constexpr const char *summary_name = "batch-summary", *shared_profile_name = "batch-profile";

/// One stack of a batch or a watch.
struct BatchStack {
  std::filesystem::path input;
  std::filesystem::path folder;  ///< that holds it, from the root
  std::string identity;
  /// Its result takes the first, less the extension, unless another stack has it or has as good a right to it.
  std::string short_name, long_name;
  bool short_name_is_contested = false;
  std::shared_ptr<const ReadImages> read_ahead;

  Capture open(Input statements, const Options& options, const Progress& progress) const;
};

BatchStack make_batch_stack(const std::filesystem::path& input);

/// Leaves out repeats of one input, and marks the stacks that share a name.
std::vector<BatchStack> make_batch_stacks(std::span<const std::filesystem::path> inputs);

}  // namespace fpmkit
