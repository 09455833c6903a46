#include "reconstruction/solve/solve_pool.hpp"

#include <gtest/gtest.h>

#include <future>
#include <latch>

#include "reconstruction/reconstruct.hpp"
#include "tests/support/each_backend.hpp"
#include "tests/support/small_stack.hpp"

namespace fpmkit {
namespace {

class Pool : public EachBackend {};

TEST_P(Pool, SolvesStacksTogetherAsEachAlone) {
  constexpr int count = 7;
  const Options options{.iterations = 5, .refine = false, .tile = 64};
  std::vector<MemoryStack> stacks;
  std::vector<MemoryResult> expected;
  for (int i = 0; i < count; ++i) {
    SimulationSettings settings = small_scene({i == 0 ? 40 : 30, 70}, i);  // the first fits in no party
    settings.board.leds_per_side = 5;
    stacks.push_back(SmallStack(settings).frames);
    expected.push_back(solve(stacks.back(), options, *backend));
  }

  // Only a party's leader hears of its sweeps. Leaders pause, so that the others queue up behind them.
  SolvePool pool;
  std::atomic<int> leaders = count;
  for (std::chrono::milliseconds pause{20}; leaders == count && pause.count() < 5000; pause *= 4) {
    leaders = 0;
    std::latch started(count);
    const auto job = [&](int i) {
      const std::unique_ptr<Backend> own = GetParam() != nullptr ? make_cpu_backend(*GetParam()) : make_cuda_backend();
      own->pool = &pool;
      bool led = false;
      const auto on_update = [&](std::string_view stage, double) {
        if (stage == "reading") started.arrive_and_wait();
        if (stage != "solving" || std::exchange(led, true)) return;
        ++leaders;
        std::this_thread::sleep_for(pause);
      };
      MemoryResult result;
      reconstruct(stacks[i], options, *own, result, {on_update});
      EXPECT_EQ(relative_difference(expected[i], result), 0);
      EXPECT_EQ(result.report.tiles.back().centre_px, expected[i].report.tiles.back().centre_px);
    };
    std::vector<std::future<void>> jobs(count);
    for (int i = 0; i < count; ++i) jobs[i] = std::async(std::launch::async, job, i);
    for (std::future<void>& each : jobs) each.get();
  }
  EXPECT_LT(leaders, count);
}

INSTANTIATE_TEST_SUITE_P(On, Pool, testing::Values(usable_cpu_kernels().front(), nullptr), EachBackend::name);

}  // namespace
}  // namespace fpmkit
