#include "gpu/lines/line_block.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "tests/gpu/fused_check.hpp"
#include "tests/gpu/host_block.hpp"

namespace fpmkit {
namespace {

void sweep_lines_on_host_threads(const BatchView& batch) {
  const std::vector<StepRange> passes = pass_of_each_step(batch, {});
  const LineTasks tasks(batch, passes.data());
  std::vector<Complex> plane(batch.shape.grid_area(), {NAN, NAN});
  std::vector<Fit> fits(std::size_t(batch.steps) * LineBuffers::fit_count(tasks));
  std::vector<RimFit> rim_fits(std::size_t(batch.steps) * LineBuffers::rim_fit_count(tasks));
  const LineBuffers buffers{plane.data(), fits.data(), rim_fits.data()};
  const std::vector<Complex> roots = roots_of_unity(LineLayout::side);
  const auto shared = std::make_unique<LineLayout::Shared>();
  HostBlock::run(LineLayout::threads, [&](HostBlock block) {
    LineBlock<HostBlock>::fetch_twiddles(block, *shared, roots.data());
    for (int number = 0; number < tasks.count(); ++number) {
      block.sync();
      const LineTasks::Task task = tasks[number];
      LineBlock<HostBlock>(block, *shared, batch, tasks, buffers, task).run([] {});
    }
  });
  for (int step = 0; step < batch.steps; ++step) buffers.join_fits(batch, tasks, step, 0);
}

TEST(BlockOnHostThreads, LinesMatchTheOracle) {
  expect_fused_matches_oracle(LineLayout::side, 47.3f, 0, LineLayout::pixel_at, sweep_lines_on_host_threads);
}

TEST(LineTasks, CoverEachUpdateOnceAndWaitForAllStagesBefore) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    BatchView batch{.shape = {.pupil_radius = float(2 + random() % 126)},
                    .active_count = 1 + int(random() % 4),
                    .steps = int(random() % 4),
                    .unmeasured_rows = int(random() % 128)};
    std::vector<StepRange> rounds(1 + random() % 3);
    for (StepRange& round : rounds) batch.steps = (round = {batch.steps, 1 + int(random() % 5)}).end();
    const std::vector<StepRange> passes = pass_of_each_step(batch, rounds);
    const LineTasks tasks(batch, passes.data());
    EXPECT_TRUE(tasks.rows.holds(batch.unmeasured_rows / 16) && tasks.rows.holds((255 - batch.unmeasured_rows) / 16));
    EXPECT_TRUE(tasks.columns.holds((128 - batch.shape.reach()) / 16) &&
                tasks.columns.holds(std::min(128 + batch.shape.reach(), 255) / 16));

    std::vector<int> done(tasks.tiles);
    std::map<std::tuple<int, int, LineTasks::Stage>, int> done_before, bundles;
    std::map<int, int> tile_of_plane;
    for (int number = 0; number < tasks.count(); ++number) {
      const LineTasks::Task task = tasks[number];
      const auto stage = done_before.try_emplace({task.tile, passes[task.step].first, task.stage}, done[task.tile]++);
      EXPECT_EQ(task.after, stage.first->second);
      EXPECT_EQ(task.bundle, (bundles[{task.tile, task.step, task.stage}]++));
      EXPECT_EQ(tile_of_plane.try_emplace(task.plane, task.tile).first->second, task.tile);
    }
    EXPECT_EQ(std::ssize(bundles), 3 * tasks.tiles * tasks.steps);
  }
}

}  // namespace
}  // namespace fpmkit
