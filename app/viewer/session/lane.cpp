#include "app/viewer/session/lane.hpp"

#include <utility>

#include "app/pipeline/failure.hpp"

namespace fpmkit::viewer {

void Mailbox::post(Reply reply) {
  const std::scoped_lock lock(mutex_);
  replies_.push_back(std::move(reply));
}

void Mailbox::deliver() {
  std::vector<Reply> replies;
  {
    const std::scoped_lock lock(mutex_);
    replies.swap(replies_);
  }
  for (const Reply& reply : replies) {
    try {
      reply();
    } catch (const std::exception& failure) {
      on_failure(explain_failure(failure));
    }
  }
}

void Task::post(Reply reply) const {
  if (stop.stop_requested()) return;
  mailbox->post([token = stop, reply = std::move(reply)] {
    if (!token.stop_requested()) reply();
  });
}

void Lane::start(Work work, FailureHandler on_failure) {
  cancel();
  latest_ = {};
  set_busy(true);
  if (!on_failure) on_failure = [this](const std::string& message) { mailbox_.on_failure(message); };
  auto job = [this, task = Task{&mailbox_, latest_.get_token()}, work = std::move(work), on_failure] {
    if (task.stop.stop_requested()) return;
    Reply reply;
    try {
      reply = work(task);
    } catch (const std::exception& failure) {
      reply = [on_failure, message = std::string(explain_failure(failure))] { on_failure(message); };
    }
    task.post([this, reply = std::move(reply)] {
      set_busy(false);
      if (reply) reply();
    });
  };
  {
    const std::scoped_lock lock(mutex_);
    waiting_ = std::move(job);
  }
  wake_.notify_one();
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& closing) { serve(closing); });
  if (mailbox_.on_work_started) mailbox_.on_work_started();
}

void Lane::cancel() {
  latest_.request_stop();
  set_busy(false);
}

void Lane::set_busy(bool busy) { mailbox_.busy_lanes_ += int(busy) - int(std::exchange(busy_, busy)); }

void Lane::serve(const std::stop_token& closing) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!wake_.wait(lock, closing, [this] { return bool(waiting_); })) return;
    const std::function<void()> job = std::exchange(waiting_, {});
    lock.unlock();
    job();
  }
}

}  // namespace fpmkit::viewer
