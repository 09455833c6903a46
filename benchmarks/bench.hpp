#pragma once

#include <functional>

#include "benchmarks/suites.hpp"

namespace fpmkit {

/// What the suites share. Its files go when it does.
class Bench {
 public:
  Bench();
  ~Bench();

  bool has_gpu();
  /// An empty folder.
  std::filesystem::path scratch(std::string_view name);
  /// The job's file, simulated when it is first asked for.
  std::filesystem::path stack();
  bool is_reference_job() const;

  SimulationSettings job = reference_job();
  MicroscopeDraw draw;
  int small_stacks = 1000;
  std::vector<std::string> verb_shapes;  ///< if empty, all on a GPU and the smallest on the CPU

 private:
  std::filesystem::path folder_;
  std::optional<bool> has_gpu_;
};

struct Suite {
  std::string_view name;
  bool is_default = false, needs_gpu = false;
  std::function<void(Bench&)> run;
};

/// In the order in which they run. A build without CUDA lacks those of single kernels.
std::span<const Suite> suites();

}  // namespace fpmkit
