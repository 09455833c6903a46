#include "app/viewer/session/job.hpp"

namespace fpmkit::viewer {

void Job::start(std::string title, Work work, const FailureHandler& on_failure) {
  title_ = std::move(title);
  stage_.clear();
  done_ = 0;
  seconds_left_.reset();
  started_ = std::chrono::steady_clock::now();
  const auto reporting = [this, work = std::move(work)](const Task& task) -> Reply {
    const auto on_update = [this, task](std::string_view stage, double done) {
      task.post([this, name = std::string(stage), done] { advance(name, done); });
    };
    return [this, reply = work(task, {on_update, task.stop})] {
      on_change_();
      if (reply) reply();
    };
  };
  lane_.start(reporting, [this, on_failure](const std::string& message) {
    on_change_();
    on_failure(message);
  });
  on_change_();
}

void Job::cancel() {
  lane_.cancel();
  on_change_();
}

double Job::seconds_spent() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
}

void Job::advance(const std::string& stage, double done) {
  stage_ = stage;
  done_ = done;
  if (const double spent = seconds_spent(); done > 0.03 && spent > 1) seconds_left_ = spent * (1 - done) / done;
  on_change_();
}

}  // namespace fpmkit::viewer
