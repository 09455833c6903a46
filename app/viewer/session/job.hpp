#pragma once

#include <chrono>
#include <optional>

#include "app/viewer/session/lane.hpp"
#include "reconstruction/core/progress.hpp"

namespace fpmkit::viewer {

/// A lane for long work, whose progress the user sees.
class Job {
 public:
  using Work = std::function<Reply(const Task&, Progress)>;

  Job(Mailbox& mailbox, std::function<void()> on_change) : on_change_(std::move(on_change)), lane_(mailbox) {}

  void start(std::string title, Work work, const FailureHandler& on_failure);
  void cancel();

  bool busy() const { return lane_.busy(); }
  const std::string& title() const { return title_; }
  const std::string& stage() const { return stage_; }
  double done() const { return done_; }
  double seconds_spent() const;
  /// Empty until there is enough to go by.
  std::optional<double> seconds_left() const { return seconds_left_; }

 private:
  void advance(const std::string& stage, double done);

  std::function<void()> on_change_;
  std::string title_, stage_;
  double done_ = 0;
  std::optional<double> seconds_left_;
  std::chrono::steady_clock::time_point started_;
  Lane lane_;
};

}  // namespace fpmkit::viewer
