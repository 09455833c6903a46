#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <fstream>
#include <set>

#include "reconstruction/core/glimpse.hpp"
#include "reconstruction/cpu/host_memory.hpp"
#include "reconstruction/plan/partition.hpp"
#include "reconstruction/plan/rounds.hpp"
#include "reconstruction/reconstruct.hpp"
#include "tests/support/each_backend.hpp"
#include "tests/support/small_stack.hpp"
#include "tests/support/temporary_folder.hpp"

namespace fpmkit {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Budget : public EachBackend {};

TEST_P(Budget, DoesNotChangeThePicture) {
  SimulationSettings settings = small_scene({330, 150});
  settings.board.leds_per_side = 3;
  const SmallStack stack(settings);
  Options options{.iterations = 2, .upsample = 8, .roi = Region{11, 5, 300, 140}, .tile = 64};
  const MemoryResult expected = solve(stack.frames, options, *backend);

  std::optional<std::size_t>& budget = backend->info().is_host ? options.memory_bytes : options.gpu_memory_bytes;
  budget = 1 << 20;
  EXPECT_THAT([&] { solve(stack.frames, options, *backend); }, ThrowsMessage<Error>(HasSubstr("memory")));
  Partition pieces;
  for (std::size_t bytes = 100 << 20; pieces.bands.empty(); bytes += 100'000) {
    budget = bytes;
    try {
      pieces = partition(make_plan(stack.frames.info(), options), backend->info());
    } catch (const Error&) {
      continue;
    }
  }
  ASSERT_LT(pieces.held_tiles, expected.report.tile_grid.area() / 2);
  ASSERT_GT(pieces.bands.size(), expected.report.tile_grid.rows);
  EXPECT_LT(relative_difference(expected, solve(stack.frames, options, *backend)), 1e-6);
}

INSTANTIATE_TEST_SUITE_P(On, Budget, testing::Values(usable_cpu_kernels().front(), nullptr), EachBackend::name);

TEST(AvailableMemory, IsTheLeastThatAnyControlGroupAllows) {
  const TemporaryFolder root;
  const auto put = [&](const std::string& name, const char* text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  EXPECT_EQ(available_memory_bytes(root / ""), 8000 * 1024);
  put("proc/self/cgroup", "0::/jobs/7\n");
  put("sys/fs/cgroup/jobs/7/memory.max", "max\n");
  put("sys/fs/cgroup/jobs/memory.max", "5000000\n");
  put("sys/fs/cgroup/jobs/memory.stat", "anon 1000000\nfile 3000000\n");
  EXPECT_EQ(available_memory_bytes(root / ""), 4'000'000);
  put("proc/self/cgroup", "3:cpu:/a\n4:memory:/docker/b\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000000\n");
  put("sys/fs/cgroup/memory/memory.stat", "cache 5\ntotal_rss 500000\n");
  EXPECT_EQ(available_memory_bytes(root / ""), 1'500'000);
}

TEST(Rounds, HoldManyDiscsThatLieApart) {
  SimulationSettings settings = reference_job();
  settings.frame = {256, 256};
  const Plan plan = make_plan({stated_microscope(settings)}, {});
  std::vector<Exposure> exposures;
  for (const int frame : plan.order) {
    const Point centre = plan.disc_centre(plan.stack.microscope, {}, frame);
    exposures.push_back({.frame = frame, .centre = {int(centre.row), int(centre.column)}});
  }
  EXPECT_EQ(std::set(plan.order.begin(), plan.order.end()).size(), 361);
  const std::vector<StepRange> rounds = split_into_rounds(plan.shape, exposures, plan.resting, {7, 0});
  EXPECT_LT(rounds.size(), plan.resting.count / 9);
  for (const StepRange round : rounds) {
    for (int a = round.first; a < round.end(); ++a) {
      for (int b = round.first; b < a; ++b) {
        const auto& leds = plan.stack.microscope.leds;
        EXPECT_GT(distance(leds[plan.order[a]].direction(), leds[plan.order[b]].direction()), 0.2);
      }
    }
  }
}

TEST(Rounds, GiveTheSameBitsOnAnyNumberOfThreads) {
  SimulationSettings settings = small_scene({30, 30});
  settings.board.leds_per_side = 15;
  const SmallStack stack(settings);
  const Options options{.iterations = 3, .refine = false};
  const MemoryResult together = solve(stack.frames, options);
  tbb::task_arena(1).execute([&] { EXPECT_EQ(relative_difference(together, solve(stack.frames, options)), 0); });
}

TEST(Rounds, LeaveEnoughLedsToFindAChartsPupil) {
  SimulationSettings settings = small_scene({96, 96});
  settings.phantom = Phantom::star;
  settings.board.leds_per_side = 9;
  const SmallStack stack(settings);
  EXPECT_GT(stack.score(solve(stack.frames)).amplitude_psnr_db, 37);
}

TEST(Glimpses, CoverTheResultAndEndLikeIt) {
  const SmallStack stack(small_scene({100, 130}));
  Image<float> shown;
  std::vector<float> residuals;
  const auto show = [&](const Glimpse& glimpse) {
    if (shown.pixels.empty()) shown = Image<float>(glimpse.result);
    ASSERT_EQ(glimpse.amplitude.extent, glimpse.region.extent());
    for (int row = 0; row < glimpse.region.rows; ++row) {
      std::copy_n(&glimpse.amplitude(row, 0), glimpse.region.columns,
                  &shown(glimpse.region.row + row, glimpse.region.column));
    }
    residuals = glimpse.residual_per_sweep;
  };
  MemoryResult result;
  const Options options{.iterations = 4, .roi = Region{20, 9, 70, 110}, .refine = false, .filter = false, .tile = 64};
  reconstruct(stack.frames, options, cpu(), result, {.on_glimpse = show});
  EXPECT_EQ(residuals.size(), 4);
  EXPECT_EQ(relative_difference(solve(stack.frames, options), result), 0);
  MemoryResult glimpsed = result;
  glimpsed.amplitude = shown;
  EXPECT_LT(relative_difference(result, glimpsed), 0.03);
}

}  // namespace
}  // namespace fpmkit
