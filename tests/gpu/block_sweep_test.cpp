#include "gpu/fused/block_sweep.hpp"

#include <gtest/gtest.h>

#include <random>

#include "gpu/fused/choose_layout.hpp"
#include "gpu/fused/task_list.hpp"
#include "tests/gpu/fused_check.hpp"
#include "tests/gpu/host_block.hpp"

namespace fpmkit {
namespace {

template <class Layout>
void sweep_on_host_threads(const BatchView& batch) {
  std::vector<typename Layout::Chunk> shared(sweep_shared_bytes<Layout>(batch.shape) / sizeof(typename Layout::Chunk));
  std::vector<RimFit> warp_rim_fits(Layout::warps);
  std::vector<Fit> warp_fits(Layout::warps);
  const auto twiddles = Layout::twiddles();
  HostBlock::run(Layout::threads, [&](HostBlock block) {
    const BlockSweep<Layout, HostBlock> tile(block, batch,
                                             {shared.data(), &twiddles, warp_rim_fits.data(), warp_fits.data()}, 0);
    tile.run(0, 1);  // as when a tile is split between two blocks
    tile.run(1, batch.steps);
  });
}

template <class Layout>
void expect_block_matches_oracle(std::initializer_list<float> radii) {
  for (const float radius : radii) {
    expect_fused_matches_oracle(Layout::side, radius, Layout::strip, Layout::pixel_at, sweep_on_host_threads<Layout>);
  }
}

TEST(BlockOnHostThreads, ResidentLayoutMatchesTheOracle) {
  expect_block_matches_oracle<ResidentLayout>({39.99f, 46.9f});
}
TEST(BlockOnHostThreads, NarrowLayoutMatchesTheOracle) { expect_block_matches_oracle<NarrowLayout>({7.9f, 46.9f}); }
TEST(BlockOnHostThreads, SplitLayoutMatchesTheOracle) { expect_block_matches_oracle<SplitLayout>({47.f, 61.5f}); }
TEST(BlockOnHostThreads, SmallLayoutMatchesTheOracle) {
  expect_block_matches_oracle<SmallLayout>({2.3f, 19.5f, 30.7f});
}

TEST(ChooseLayout, EverySharedMemoryLimitKeepsAFusedPath) {
  const auto chosen_kb = [](int side, float pupil_radius, int shared_kb, int registers = 65536) {
    const TileShape shape{.side = side, .pupil_radius = pupil_radius};
    int bytes = 0;
    visit_fused_layout(shape, {.shared_bytes = shared_kb * 1024, .registers = registers}, [&]<class Layout>(Layout) {
      EXPECT_LE(shape.reach(), Layout::largest_reach);
      bytes = sweep_shared_bytes<Layout>(shape);
    });
    return bytes / 1024;
  };
  EXPECT_EQ(chosen_kb(128, 39.1f, 227), 194);
  EXPECT_EQ(chosen_kb(128, 47.f, 227), 64);
  EXPECT_EQ(chosen_kb(128, 39.1f, 99), 64);
  EXPECT_EQ(chosen_kb(128, 61.5f, 64), 64);
  EXPECT_EQ(chosen_kb(128, 39.1f, 48), 0);
  EXPECT_EQ(chosen_kb(64, 30.7f, 48, 32768), 32);
}

/// Plays a task list as blocks would, and expects each update once, and none before those that it depends on.
void expect_plays_through(const TaskList& list, int tiles, const std::vector<int>& prerequisites) {
  std::vector<int> next(list.starts.begin(), list.starts.end() - 1), counts(tiles);
  Image<int> done({tiles, int(prerequisites.size())});
  for (bool moved = true; std::exchange(moved, false);) {
    for (std::size_t block = 0; block < next.size(); ++block) {
      if (next[block] == list.starts[block + 1]) continue;
      const Task task = list.tasks[next[block]];
      if (counts[task.tile] < task.after) continue;
      for (int step = task.steps.first; step < task.steps.end(); ++step) {
        ASSERT_EQ(std::count(&done(task.tile, 0), &done(task.tile, prerequisites[step]), 0), 0);
        ++done(task.tile, step);
      }
      counts[task.tile] += task.steps.count;
      ++next[block];
      moved = true;
    }
  }
  EXPECT_EQ(done.pixels, std::vector(done.pixels.size(), 1));
}

TEST(TaskList, MakesEachUpdateOnceAndInOrderWithoutADeadlock) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int blocks = 1 + int(random() % 40), tiles = 1 + int(random() % 60);
    std::vector<int> prerequisites(1 + random() % 20);
    std::iota(prerequisites.begin(), prerequisites.end(), 0);
    std::vector<StepRange> rounds(random() % 4);
    for (StepRange& round : rounds) {
      round = {int(prerequisites.size()), 1 + int(random() % 9)};
      prerequisites.resize(round.end(), round.first);
    }
    const TaskList list = list_tasks(tiles, int(prerequisites.size()), rounds, blocks);
    EXPECT_LE(list.starts.size() - 1, blocks);
    expect_plays_through(list, tiles, prerequisites);
  }
}

}  // namespace
}  // namespace fpmkit
