#pragma once

#include <cstdint>
#include <random>

namespace fpmkit {

inline std::uint64_t draw_run_id() {
  std::random_device random;
  return std::uint64_t{random()} << 32 | random();
}

/// A process's place among those that share out a batch. They send each other nothing, but meet in the output folder's
/// ledger, so none depends on another staying alive.
struct Team {
  std::uint64_t run_id = draw_run_id();  ///< the same for all, and new for each run
  int rank = 0, size = 1;
  int host_rank = 0, host_size = 1;  ///< among those on this machine
  int gpu_sharers = 1;               ///< how many use this process's GPU
};

}  // namespace fpmkit
