#include "app/pipeline/watch/watch.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "app/pipeline/batch/stored_result.hpp"
#include "app/pipeline/failure.hpp"
#include "app/pipeline/watch/rehearsal.hpp"
#include "app/pipeline/watch/watched_folder.hpp"

namespace fpmkit {
namespace {

using Status = StackOutcome::Status;

/// A folder is looked at this often, unless looking takes longer.
constexpr std::chrono::milliseconds least_pause{15};

/// One is solved while the next lands.
constexpr int stacks_taken_in = 2;

StackOutcome take_turn(StackWorker& worker, const Delivery& delivery, Capture capture, const Progress& progress) {
  worker.calibrate_once({&delivery.stack, 1}, progress);
  StackWorker::Turn turn = worker.start_turn(true);
  turn.opened = std::move(capture);
  turn.run_id = draw_run_id();  // a stack that changes is settled anew
  turn.redoes |= delivery.result_is_suspect;
  if (auto stored = read_stored_result(delivery.result_before)) turn.before = std::move(stored->report);
  return worker.process(delivery.stack, turn, progress);
}

void share_device(StackWorker& worker, Intake& intake, bool is_shared) {
  intake.allow_device(is_shared);
  worker.devices().set_aside(is_shared ? intake.share_bytes() : 0);
}

/// Pending if the stack turns out not to be whole, or the watch is stopped.
StackOutcome solve(StackWorker& worker, Intake& intake, const Delivery& delivery, const Progress& progress) {
  const BatchStack& stack = delivery.stack;
  bool opened = false;
  try {
    const Capture capture = worker.open(stack, progress);
    opened = true;
    const std::string state_of_files = fingerprint_of(capture, {});
    StackOutcome outcome = take_turn(worker, delivery, intake.attach(capture, delivery.taken), progress);
    if (outcome.status != Status::failed || intake.share_bytes() == 0) return outcome;
    if (fingerprint_of(capture, {}) != state_of_files) return outcome;
    // It may have lacked only the intake's memory.
    share_device(worker, intake, false);
    return take_turn(worker, delivery, capture, progress);
  } catch (const std::exception& failure) {
    // More frames will not supply a missing flag.
    const bool needs_user = delivery.is_new_folder && dynamic_cast<const IncompleteSetup*>(&failure) != nullptr;
    if (progress.stop.stop_requested() || (!opened && !delivery.is_overdue && !needs_user)) return {stack.input};
    return {.input = stack.input, .status = Status::failed, .error = explain_failure(failure)};
  }
}

}  // namespace

std::vector<StackOutcome> watch_folder(const WatchJob& job, const WatchEvents& events, const Progress& progress) {
  WatchedFolder folder(job, events);
  BatchSettings one_at_a_time = job.settings;
  one_at_a_time.most_jobs = 1;
  StackWorker worker(one_at_a_time, {}, {});
  Backend& backend = worker.devices().lease(1, {}).backend();  // the pool keeps it, and needs no other
  Intake intake(stated_setup(job.settings.input), job.settings.processing.options, backend, stacks_taken_in,
                folder.expected_frames());
  share_device(worker, intake, true);
  std::future<StackOutcome> solving;  // waited for before the worker goes
  std::future<void> rehearsal;
  bool is_warm = false;
  const auto settle = [&] {
    const StackOutcome outcome = solving.get();
    share_device(worker, intake, true);
    if (!folder.settle(outcome)) return;
    if (events.on_outcome) events.on_outcome(outcome);
    try {
      worker.write_summary(folder.outcomes());
    } catch (const Error&) {
      return;  // a full disk may clear, and the last summary tells if it has not
    }
  };

  while (!progress.stop.stop_requested()) {
    const auto start = WatchClock::now();
    folder.look(intake);
    const auto pause = std::max<WatchClock::duration>(least_pause, WatchClock::now() - start);
    const bool is_ending = job.idle_s && folder.quiet_s() >= *job.idle_s;
    if (!solving.valid()) {
      if (job.stack_count && folder.settled_count() >= *job.stack_count) break;
      if (std::optional<Delivery> delivery = folder.next(is_ending)) {
        is_warm = true;
        solving = std::async(std::launch::async, solve, std::ref(worker), std::ref(intake), std::move(*delivery),
                             std::cref(progress));
      } else if (is_ending && !folder.is_settling()) {
        break;
      }
    }
    if (const std::optional<FramesInfo> frames = is_warm ? std::nullopt : folder.forecast()) {
      is_warm = true;
      rehearsal = std::async(std::launch::async, rehearse, std::cref(job.settings), *frames, std::ref(worker.devices()),
                             progress.stop);
    }
    if (!solving.valid()) {
      std::this_thread::sleep_for(pause);
    } else if (solving.wait_for(pause) == std::future_status::ready) {
      settle();
    }
  }
  if (solving.valid()) settle();
  worker.write_summary(folder.outcomes());
  return folder.outcomes();
}

}  // namespace fpmkit
