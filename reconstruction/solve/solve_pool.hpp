#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "reconstruction/solve/solve_batch.hpp"

namespace fpmkit {

/// Solves the tiles of many small stacks as one batch, so that each launch serves them all. A thread that finds the
/// device busy waits, and the first to find it free takes along all waiting stacks that are solved alike. So no stack
/// waits for company, and each gets the very result that it would get alone.
class SolvePool {
 public:
  /// As `solve_batch`, for a plan's whole grid. The back ends of all callers share one device.
  std::vector<SolvedTile> solve(Backend& backend, const Plan& plan, Workspace& workspace, const Band& band,
                                const Progress& progress);

 private:
  struct Request;

  void lead(Request& own, Backend& backend, const OnSweep& on_sweep, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Request*> waiting_;
  int running_ = 0;
};

}  // namespace fpmkit
