#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "app/pipeline/batch/settings.hpp"
#include "app/pipeline/batch/team.hpp"
#include "reconstruction/solve/solve_pool.hpp"

namespace fpmkit {

/// Lets as many stacks at a time onto the device as keep it busy and fit in memory. While one is read and another
/// written, a third is solved; small stacks run side by side on their own streams, and pool their solves.
class DevicePool {
 public:
  /// A back end and a share of the memory, until it is destroyed.
  class Lease {
   public:
    Lease(DevicePool& pool, int sharers, bool crowded, std::unique_ptr<Backend> idle);
    Lease(const Lease&) = delete;
    ~Lease();

    Backend& backend();
    /// The settings' own, with this share of the budgets.
    Processing processing() const;
    /// Gives the job all cores, or only its own thread if there are more jobs than cores.
    void run(const std::function<void()>& job) const;

   private:
    DevicePool& pool_;
    int sharers_;
    bool crowded_;
    std::unique_ptr<Backend> backend_;
  };

  /// Starts the device. The settings must outlive the pool.
  DevicePool(const BatchSettings& settings, const Team& team);

  int most_jobs() const { return most_jobs_; }
  /// How many stacks like this one should be in flight.
  int jobs_for(const Capture& capture) const;
  /// Waits until one part in `sharers` of the device is free.
  Lease lease(int sharers, const std::stop_token& stop);
  /// Keeps so much of a GPU's budget from later leases.
  void set_aside(std::size_t bytes) { aside_bytes_ = bytes; }

 private:
  const BatchSettings& settings_;
  std::vector<std::unique_ptr<Backend>> idle_;
  DeviceInfo device_;
  std::size_t host_bytes_ = 0, device_bytes_ = 0;
  std::atomic<std::size_t> aside_bytes_ = 0;
  int most_jobs_ = 1;
  SolvePool solves_;

  std::mutex mutex_;
  std::condition_variable_any returned_;
  double share_in_use_ = 0;
  int leases_ = 0;
};

}  // namespace fpmkit
