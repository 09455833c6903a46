#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include "reconstruction/reconstruct.hpp"
#include "reconstruction/refine/refine.hpp"
#include "tests/support/each_backend.hpp"
#include "tests/support/small_stack.hpp"

namespace fpmkit {
namespace {

/// Solved tiles, which can be joined with and without the refinement.
struct SolvedField {
  SolvedField(const FrameSource& frames, const Options& options, Backend& backend)
      : source(frames),
        plan(make_plan(frames.info(), options)),
        workspace(backend.open(plan, plan.grid.count())),
        shelf(plan, *workspace, plan.grid.count()),
        tiles(solve_batch(plan, *workspace, *backend.load(frames, whole(frames.info().microscope.frame), {}),
                          {0, plan.grid.count()}, [](const SweepState&) {})) {}

  MemoryResult join(const PhaseRefinement* refinement = nullptr) {
    MemoryResult result;
    result.begin(result.report.extent = plan.output_extent());
    workspace->blend(match_tiles(plan, *workspace, shelf, refinement), 0, plan.output_extent().rows);
    workspace->fetch(result.amplitude.pixels, result.phase.pixels);
    return result;
  }

  MemoryResult refine(int windows_at_once = 1) {
    const Windows windows(plan, tiles);
    const PhaseRefinement refinement{windows, source, windows_at_once, {}};
    return join(&refinement);
  }

  const FrameSource& source;
  Plan plan;
  std::unique_ptr<Workspace> workspace;
  TileShelf shelf;
  std::vector<SolvedTile> tiles;
};

/// 5 x 5 LEDs, four of which have this illumination NA on the board's diagonals.
SimulationSettings scene_with_diagonal_leds_at(double na, Extent frame) {
  SimulationSettings settings = small_scene(frame);
  settings.board = {.leds_per_side = 5, .pitch_m = 4e-3, .height_m = std::sqrt(2) * 4e-3 / na};
  return settings;
}

class Refining : public EachBackend {
 protected:
  /// The phase's error after the refinement, over that before it.
  double share_of_error_left(const SimulationSettings& settings, Options options = {}) {
    const SmallStack stack(settings);
    options.tile = 64;
    SolvedField field(stack.frames, options, *backend);
    const double before_rad = stack.score(field.join()).phase_rms_rad;
    return stack.score(field.refine()).phase_rms_rad / before_rad;
  }
};

TEST_P(Refining, LowersTheErrorWithLedsWithinOnAndBeyondTheRim) {
  for (const double na : {0.09, 0.1, 0.11})
    EXPECT_LT(share_of_error_left(scene_with_diagonal_leds_at(na, {130, 170})), 0.92) << na;
}

TEST_P(Refining, ServesAnyCameraAndUpsampling) {
  SimulationSettings settings = scene_with_diagonal_leds_at(0.092, {90, 70});
  settings.optics.magnification = 2;
  EXPECT_LT(share_of_error_left(settings), 0.93);
  EXPECT_LT(share_of_error_left(scene_with_diagonal_leds_at(0.092, {101, 130}), {.upsample = 6}), 0.85);
}

TEST_P(Refining, DoesNoHarmWhereTheRimIsMisplaced) {
  for (const double stated_na : {0.096, 0.104}) {
    EXPECT_LT(share_of_error_left(scene_with_diagonal_leds_at(0.098, {130, 170}), {.numerical_aperture = stated_na}), 1)
        << stated_na;
  }
}

TEST_P(Refining, LeavesAnEmptySlideAlone) {
  SimulationSettings settings = scene_with_diagonal_leds_at(0.097, {130, 170});
  settings.phantom = Phantom::blank;
  EXPECT_LT(share_of_error_left(settings), 1.01);
}

TEST_P(Refining, GivesTheSameBitsInAnyBatchesAndOnAnyThreads) {
  const SmallStack stack(scene_with_diagonal_leds_at(0.095, {40, 900}));
  SolvedField field(stack.frames, {.iterations = 3, .tile = 64}, *backend);
  ASSERT_EQ(Windows(field.plan, field.tiles).grid().count(), 3);
  const MemoryResult together = field.refine(2);
  tbb::task_arena(1).execute([&] { EXPECT_EQ(relative_difference(together, field.refine(1)), 0); });
}

TEST_P(Refining, IsPartOfADefaultReconstruction) {
  const SmallStack stack(scene_with_diagonal_leds_at(0.095, {70, 100}));
  const Options options{.denoise = false, .tile = 64};
  SolvedField field(stack.frames, options, *backend);
  const MemoryResult result = solve(stack.frames, options, *backend);
  EXPECT_GT(relative_difference(result, field.join()), 0.005);
  EXPECT_LT(relative_difference(result, field.refine()), 1e-5);
}

INSTANTIATE_TEST_SUITE_P(On, Refining, testing::Values(usable_cpu_kernels().front(), nullptr), EachBackend::name);

TEST(TileShelf, HoldsTheTilesUnderAnyRegion) {
  const Plan plan = make_plan({stated_microscope(small_scene({230, 200}))}, {.upsample = 1, .tile = 64});
  const int columns = plan.grid.extent().columns;
  const std::unique_ptr<Workspace> workspace = cpu().open(plan, 3 * columns);
  TileShelf shelf(plan, *workspace, 3 * columns);
  std::vector<std::byte> bytes(plan.finished_tile_bytes());
  for (int tile = 0; tile < plan.grid.count(); ++tile) {
    shelf.make_room({tile, 1});
    std::ranges::fill(bytes, std::byte(tile));
    workspace->copy_tiles_in(tile, bytes);
    shelf.keep({tile, 1});
  }
  for (Region rest : {Region{20, 90, 200, 50}, Region{0, 0, 230, 200}, Region{5, 0, 100, 30}}) {
    for (int rows = 0; (rest.rows -= rows) > 0; rest.row += rows) {
      rows = shelf.fetch_top_of(rest);
      ASSERT_GT(rows, 0);
      for (int tile = 0; tile < plan.grid.count(); ++tile) {
        const Region own = plan.grid.measured_region(tile);
        if (own.row >= rest.row + rows || own.end_row() <= rest.row) continue;
        if (own.column >= rest.end_column() || own.end_column() <= rest.column) continue;
        workspace->copy_tiles_out(tile, bytes);
        EXPECT_EQ(bytes.back(), std::byte(tile));
      }
    }
  }
}

}  // namespace
}  // namespace fpmkit
