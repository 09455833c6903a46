#include "reconstruction/solve/solve_batch.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace fpmkit {
namespace {

void collect(const Plan& plan, RunningBatch& batch, TileRange tiles, std::span<SolvedTile> solved) {
  const std::vector<TileControl> controls = batch.controls();
  const std::vector<float> errors = batch.tiles->errors();
  const std::vector<Complex> pupils = batch.tiles->finish(controls, tiles.first);
  const int width = 2 * plan.shape.reach() + 1;
  tbb::parallel_for(0, tiles.count, [&](int i) {
    SolvedTile& tile = solved[i];
    tile.result = {.centre_px = tile.setup.centre_px,
                   .pupil = Image<Complex>({width, width}),
                   .zernike_rad = {std::begin(controls[i].pupil.phase_rad), std::end(controls[i].pupil.phase_rad)},
                   .dark_level = tile.setup.darkness.level,
                   .sweeps = int(tile.sweep_errors.size())};
    std::vector<Complex>& pupil = tile.result.pupil.pixels;
    std::copy_n(&pupils[i * pupil.size()], pupil.size(), pupil.begin());
    const std::span own = std::span(errors).subspan(i * plan.order.size(), plan.order.size());
    tile.exposure_errors.assign(own.begin(), own.end());
  });
}

}  // namespace

PreparedTiles prepare_tiles(const Plan& plan, const Band& band, TileRange tiles) {
  std::vector<Index> starts;
  for (int tile = tiles.first; tile < tiles.end(); ++tile) {
    const Region region = plan.grid.measured_region(tile);
    starts.push_back({region.row, region.column});
  }
  const std::vector<FrameSurvey> surveys = band.survey(starts, plan.grid.measured);
  const std::size_t frames = plan.stack.frame_count();
  std::vector<RunningBatch::Entry> entries(tiles.count);
  for (int i = 0; i < tiles.count; ++i) {
    entries[i] = {&plan.stack.microscope,
                  {plan.grid.centre_px(tiles.first + i), band.pixels_from(starts[i]),
                   std::span(surveys).subspan(i * frames, frames)}};
  }
  return prepare_tiles(plan, entries);
}

std::vector<SolvedTile> solve_prepared(const Plan& plan, Workspace& workspace, PreparedTiles prepared, int first_tile,
                                       const OnSweep& on_sweep) {
  RunningBatch batch(plan, workspace, std::move(prepared));
  const TileRange tiles{first_tile, batch.size()};
  std::vector<SolvedTile> solved(tiles.count);
  for (int i = 0; i < tiles.count; ++i) solved[i].setup = std::move(batch.setups[i]);

  const int short_sweeps = settling::sweeps(plan);
  const SweepScope inner = scope_of(plan, batch.first_exposures, plan.inner_steps);
  const double settling_share = short_sweeps > 0 ? 0.4 : 0;
  for (int done = 1; done <= short_sweeps; ++done) {
    batch.sweep(inner, [&](int, const TileFit&) { return settling::stride(done, short_sweeps); });
    on_sweep({settling_share * done / short_sweeps, *batch.tiles, solved});
  }

  std::vector<Schedule> schedules(tiles.count, Schedule(plan.options.iterations));
  const SweepScope all = scope_of(plan, batch.first_exposures, plan.shape.exposures);
  while (!std::ranges::all_of(schedules, &Schedule::finished)) {
    batch.sweep(all, [&](int i, const TileFit& fit) {
      solved[i].sweep_errors.push_back(fit.error);
      return schedules[i].advance(fit.error);
    });
    double done = 0;
    for (int i = 0; i < tiles.count; ++i) {
      batch.steering[i].set_active(!schedules[i].finished());
      done += schedules[i].share_done();
    }
    on_sweep({std::lerp(settling_share, 1.0, done / tiles.count), *batch.tiles, solved});
  }
  collect(plan, batch, tiles, solved);
  return solved;
}

}  // namespace fpmkit
