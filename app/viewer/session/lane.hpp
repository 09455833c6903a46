#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace fpmkit::viewer {

/// What a worker wants done on the interface's thread.
using Reply = std::function<void()>;
using FailureHandler = std::function<void(const std::string& message)>;

/// Carries replies to the interface's thread, which polls it while work is under way. Only `post` is thread-safe.
class Mailbox {
 public:
  void post(Reply reply);
  void deliver();
  bool expects_more() const { return busy_lanes_ > 0; }

  std::function<void()> on_work_started;
  FailureHandler on_failure;

 private:
  friend class Lane;
  std::mutex mutex_;
  std::vector<Reply> replies_;
  int busy_lanes_ = 0;
};

/// A running job's link to the interface.
struct Task {
  Mailbox* mailbox = nullptr;
  std::stop_token stop;

  /// The reply is dropped if the job is cancelled before it is delivered, so it may refer to the lane's owner.
  void post(Reply reply) const;
};

/// A thread on which only the latest job counts: starting one cancels the last.
class Lane {
 public:
  /// It must not touch the lane's owner; the reply that it returns may.
  using Work = std::function<Reply(const Task&)>;

  explicit Lane(Mailbox& mailbox) : mailbox_(mailbox) {}
  /// Waits for the job to notice that it is cancelled.
  ~Lane() { cancel(); }

  /// Without a handler, a failure goes to the mailbox's.
  void start(Work work, FailureHandler on_failure = {});
  void cancel();
  bool busy() const { return busy_; }

 private:
  void set_busy(bool busy);
  void serve(const std::stop_token& closing);

  Mailbox& mailbox_;
  bool busy_ = false;
  std::stop_source latest_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::function<void()> waiting_;
  std::jthread thread_;
};

}  // namespace fpmkit::viewer
