#pragma once

#include <mutex>

#include "app/pipeline/batch/batch_stack.hpp"
#include "app/pipeline/batch/device_pool.hpp"
#include "app/pipeline/batch/ledger.hpp"

namespace fpmkit {

/// Told of each stack that this process has dealt with. Calls never overlap, but may change thread.
using OnOutcome = std::function<void(const StackOutcome&)>;

/// Takes stacks to their results in the output folder, on any number of threads.
class StackWorker {
 public:
  /// One thread's pass over a series of stacks.
  struct Turn {
    /// Held while a stack is claimed, opened and let onto the device, so that a process keeps no more than one waiting.
    std::unique_lock<std::mutex> intake;
    std::uint64_t run_id = 0;       ///< what this run has settled is not looked at again
    bool waits = true;              ///< if not, it passes over a stack that is in other hands, or that a run died on
    bool redoes = false;            ///< even a result that seems complete
    std::optional<Capture> opened;  ///< the next stack, if it is open already
    std::optional<Report> before;   ///< the last time point's
  };

  /// The settings must outlive it. Throws if the output folder cannot be written or the device cannot be started.
  StackWorker(const BatchSettings& settings, const Team& team, OnOutcome on_outcome);

  DevicePool& devices() { return devices_; }
  /// If the settings ask for it and it is yet to be done. No stack may be in flight.
  void calibrate_once(std::span<const BatchStack> stacks, const Progress& progress);

  Capture open(const BatchStack& stack, const Progress& progress) const;

  Turn start_turn(bool waits) { return {std::unique_lock(intake_), run_id_, waits, settings_.force}; }
  /// Pending if it was passed over. Throws only Cancelled.
  StackOutcome process(const BatchStack& stack, Turn& turn, const Progress& progress);

  void write_summary(std::span<const StackOutcome> outcomes) const;

 private:
  StackOutcome settle(const BatchStack& stack, const Claim& claim, Turn& turn, const Progress& progress);
  StackOutcome complete(const BatchStack& stack, const Claim& claim, Turn& turn, const Progress& progress);
  Report solve(const BatchStack& stack, Capture& capture, const Claim& claim, const std::string& origin, Turn& turn,
               const Progress& progress);
  void tell(const StackOutcome& outcome);

  const BatchSettings& settings_;
  std::uint64_t run_id_;
  OnOutcome on_outcome_;
  Ledger ledger_;
  DevicePool devices_;
  Input statements_;  ///< the settings', and what the shared profile adds
  std::optional<Profile> shared_profile_;
  std::mutex intake_, telling_;
};

}  // namespace fpmkit
