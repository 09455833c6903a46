#include "reconstruction/solve/running_batch.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <ranges>

namespace fpmkit {

PreparedTiles prepare_tiles(const Plan& plan, std::span<const RunningBatch::Entry> entries) {
  const std::size_t steps = plan.order.size();
  PreparedTiles prepared{std::vector<TileSetup>(entries.size()), std::vector<Exposure>(entries.size() * steps)};
  tbb::parallel_for(0uz, entries.size(), [&](std::size_t i) {
    prepared.setups[i] = set_up_tile(plan, *entries[i].microscope, entries[i].tile,
                                     std::span(prepared.exposures).subspan(i * steps, steps));
  });
  return prepared;
}

RunningBatch::RunningBatch(const Plan& plan, Workspace& workspace, PreparedTiles prepared)
    : setups(std::move(prepared.setups)), first_exposures(std::move(prepared.exposures)) {
  for (const TileSetup& setup : setups) steering.emplace_back(plan, setup);
  tiles =
      workspace.start(std::vector(std::from_range, setups | std::views::transform(&TileSetup::input)), first_exposures);
}

RunningBatch::RunningBatch(const Plan& plan, Workspace& workspace, std::span<const Entry> entries)
    : RunningBatch(plan, workspace, prepare_tiles(plan, entries)) {}

void RunningBatch::sweep(SweepScope scope, const std::function<Stride(int, const TileFit&)>& next) {
  const std::vector<TileFit> fits = tiles->sweep(controls(), scope);
  for (int i = 0; i < size(); ++i) {
    if (steering[i].control().active) steering[i].advance(fits[i], next(i, fits[i]));
  }
}

std::vector<TileControl> RunningBatch::controls() const {
  return {std::from_range, steering | std::views::transform(&Steering::control)};
}

}  // namespace fpmkit
