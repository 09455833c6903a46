#include "app/python/job.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace fpmkit::python {
namespace {

namespace nb = nanobind;

constexpr std::chrono::milliseconds patience{20};

struct Update {
  std::string stage;
  double done = 0;
};

/// Passes news from the working thread, which so never waits for the GIL.
class Mailbox {
 public:
  /// Only a stage's latest update is kept.
  void post(std::string_view stage, double done) {
    const std::scoped_lock lock(mutex_);
    if (updates_.empty() || updates_.back().stage != stage) updates_.push_back({std::string(stage)});
    updates_.back().done = done;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    closing_.notify_one();
  }

  /// What has come after a short wait, and whether that is all.
  std::pair<std::vector<Update>, bool> collect() {
    const nb::gil_scoped_release released;
    std::unique_lock lock(mutex_);
    closing_.wait_for(lock, patience, [this] { return closed_; });
    return {std::exchange(updates_, {}), closed_};
  }

 private:
  std::mutex mutex_;
  std::condition_variable closing_;
  std::vector<Update> updates_;
  bool closed_ = false;
};

/// The GIL guards this.
std::set<std::jthread*> workers;

/// A thread that is stopped and joined without the GIL.
class Worker {
 public:
  explicit Worker(const std::function<void(std::stop_token)>& work) : thread_(work) { workers.insert(&thread_); }
  Worker(const Worker&) = delete;
  ~Worker() {
    {
      const nb::gil_scoped_release released;
      thread_.request_stop();
      thread_.join();
    }
    workers.erase(&thread_);
  }

 private:
  std::jthread thread_;
};

}  // namespace

void run_job(const Callback& callback, const std::function<void(const Progress&)>& work) {
  Mailbox mailbox;
  std::exception_ptr failure;
  const Worker worker([&](const std::stop_token& stop) {
    try {
      work({[&](std::string_view stage, double done) { mailbox.post(stage, done); }, stop});
    } catch (...) {
      failure = std::current_exception();
    }
    mailbox.close();
  });
  while (true) {
    const auto [updates, finished] = mailbox.collect();
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    for (const Update& update : updates) {
      if (callback) (*callback)(update.stage.c_str(), update.done);
    }
    if (finished) break;
  }
  if (failure) std::rethrow_exception(failure);
}

void stop_all_jobs() {
  while (!workers.empty()) {
    for (std::jthread* const worker : workers) worker->request_stop();
    const nb::gil_scoped_release released;
    std::this_thread::sleep_for(patience);
  }
}

}  // namespace fpmkit::python
