#include "reconstruction/solve/running_batch.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <ranges>

namespace fpmkit {

RunningBatch::RunningBatch(const Plan& plan, Workspace& workspace, std::span<const Entry> entries)
    : setups(entries.size()), first_exposures(entries.size() * plan.order.size()) {
  std::vector<TileInput> inputs(entries.size());
  tbb::parallel_for(0, size(), [&](int i) {
    const std::span exposures = std::span(first_exposures).subspan(i * plan.order.size(), plan.order.size());
    setups[i] = set_up_tile(plan, *entries[i].microscope, entries[i].tile, exposures);
    inputs[i] = setups[i].input;
  });
  for (const TileSetup& setup : setups) steering.emplace_back(plan, setup);
  tiles = workspace.start(inputs, first_exposures);
}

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
