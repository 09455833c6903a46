#include "reconstruction/solve/solve_pool.hpp"

#include <algorithm>
#include <ranges>

namespace fpmkit {
namespace {

/// The others' sweeps fill the gaps in which a party waits for a core to steer it.
constexpr int most_parties = 4;

/// All of a plan that counts once its tiles are set up.
bool solved_alike(const Plan& one, const Plan& other) {
  const auto traits = [](const Plan& plan) {
    Options options = plan.options;
    options.memory_bytes = options.gpu_memory_bytes = {};
    return std::tuple(options, plan.shape, plan.grid.measured, plan.grid.margin, plan.stack.mask, plan.inner_steps,
                      plan.resting, plan.groups);
  };
  return traits(one) == traits(other);
}

}  // namespace

struct SolvePool::Request {
  const Plan& plan;
  Workspace& workspace;
  PreparedTiles prepared;
  std::vector<SolvedTile> solved;
  enum class State { waiting, taken, answered } state = State::waiting;

  void solve_alone(const OnSweep& on_sweep) { solved = solve_prepared(plan, workspace, prepared, 0, on_sweep); }

  void solve_with(std::span<Request* const> party, Backend& backend, const OnSweep& on_sweep) const {
    PreparedTiles all;
    for (const Request* member : party) {
      all.setups.append_range(member->prepared.setups);
      all.exposures.append_range(member->prepared.exposures);
    }
    const std::unique_ptr<Workspace> common = backend.open(plan, int(all.setups.size()));
    std::vector<SolvedTile> tiles = solve_prepared(plan, *common, std::move(all), 0, on_sweep);
    TileRange own;
    for (Request* member : party) {
      own = {own.end(), member->plan.grid.count()};
      common->hand_over(own, member->workspace);
      member->solved.assign_range(std::span(tiles).subspan(own.first, own.count) | std::views::as_rvalue);
    }
  }
};

std::vector<SolvedTile> SolvePool::solve(Backend& backend, const Plan& plan, Workspace& workspace, const Band& band,
                                         const Progress& progress) {
  Request own{plan, workspace, prepare_tiles(plan, band, {0, plan.grid.count()})};
  const OnSweep on_sweep = [&](const SweepState& state) { progress.update("solving", state.done); };
  std::unique_lock lock(mutex_);
  waiting_.push_back(&own);
  changed_.wait(lock, [&] {
    return own.state == Request::State::answered || (own.state == Request::State::waiting && running_ < most_parties);
  });
  if (own.state == Request::State::waiting) lead(own, backend, on_sweep, lock);
  lock.unlock();
  if (own.solved.empty()) own.solve_alone(on_sweep);
  return std::move(own.solved);
}

void SolvePool::lead(Request& own, Backend& backend, const OnSweep& on_sweep, std::unique_lock<std::mutex>& lock) {
  std::vector<Request*> party;
  std::erase_if(waiting_, [&](Request* other) {
    if (other != &own && !solved_alike(own.plan, other->plan)) return false;
    party.push_back(other);
    other->state = Request::State::taken;
    return true;
  });
  ++running_;
  lock.unlock();
  try {
    party.size() == 1 ? own.solve_alone(on_sweep) : own.solve_with(party, backend, on_sweep);
  } catch (const std::exception&) {
    for (Request* member : party) member->solved.clear();  // each tries alone, and so meets only its own failure
  }
  lock.lock();
  --running_;
  for (Request* member : party) member->state = Request::State::answered;
  changed_.notify_all();
}

}  // namespace fpmkit
