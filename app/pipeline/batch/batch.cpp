#include "app/pipeline/batch/batch.hpp"

#include <algorithm>
#include <future>
#include <map>
#include <ranges>

#include "app/pipeline/batch/find_stacks.hpp"

namespace fpmkit {
namespace {

/// Stacks, by their place in the batch, that must be solved in this order.
using Series = std::vector<std::size_t>;

/// This process's own share comes first. Then it helps with the others', from their ends.
std::vector<Series> order_work(std::span<const BatchStack> stacks, bool time_lapse, const Team& team) {
  std::vector<Series> all;
  std::map<std::filesystem::path, std::size_t> by_folder;
  for (std::size_t i = 0; i < stacks.size(); ++i) {
    const std::size_t series = time_lapse ? by_folder.try_emplace(stacks[i].folder, all.size()).first->second : i;
    all.resize(std::max(all.size(), series + 1));
    all[series].push_back(i);
  }
  std::vector<Series> own, others;
  for (std::size_t i = 0; i < all.size(); ++i)
    (int(i % team.size) == team.rank ? own : others).push_back(std::move(all[i]));
  own.append_range(others | std::views::reverse);
  return own;
}

void settle_all(std::span<const BatchStack> stacks, std::span<const Series> work, StackWorker& worker,
                std::span<StackOutcome> outcomes, const Progress& progress) {
  const auto is_pending = [&](std::size_t i) { return outcomes[i].status == StackOutcome::Status::pending; };
  const auto follow = [&](const Series& series, StackWorker::Turn& turn) {
    for (const std::size_t i : series) {
      StackOutcome outcome = worker.process(stacks[i], turn, progress);
      if (outcome.status == StackOutcome::Status::pending) return;
      outcomes[i] = std::move(outcome);
    }
  };
  std::size_t next = 0;  // guarded by the turn
  const auto run_lane = [&] {
    while (true) {
      StackWorker::Turn turn = worker.start_turn(false);
      if (next == work.size()) return;
      follow(work[next++], turn);
    }
  };
  std::vector<std::future<void>> lanes(std::min<std::size_t>(worker.devices().most_jobs(), work.size()));
  for (std::future<void>& lane : lanes) lane = std::async(std::launch::async, run_lane);
  for (std::future<void>& lane : lanes) lane.get();

  // What was in other hands is finished by now, or about to be, or falls to this process because the other has died.
  for (const Series& series : work) {
    if (std::ranges::none_of(series, is_pending)) continue;
    StackWorker::Turn turn = worker.start_turn(true);
    follow(series, turn);
  }
}

}  // namespace

std::vector<StackOutcome> run_batch(const BatchJob& job, const OnOutcome& on_outcome, const std::stop_token& stop) {
  const std::vector<BatchStack> stacks = make_batch_stacks(find_stacks(job.inputs));
  if (stacks.empty()) throw Error("there is no stack to reconstruct; name stacks, folders that hold some, or a list");
  StackWorker worker(job.settings, job.team, on_outcome);
  std::vector<StackOutcome> outcomes(stacks.size());
  for (std::size_t i = 0; i < stacks.size(); ++i) outcomes[i].input = stacks[i].input;
  try {
    const Progress progress{.stop = stop};
    worker.calibrate_once(stacks, progress);
    settle_all(stacks, order_work(stacks, job.settings.time_lapse, job.team), worker, outcomes, progress);
  } catch (const Cancelled&) {
    // A member of a team knows only a part, and must not replace a finished member's summary.
    if (job.team.size == 1) worker.write_summary(outcomes);
    throw;
  }
  worker.write_summary(outcomes);
  return outcomes;
}

}  // namespace fpmkit
