#include "reconstruction/solve/glimpses.hpp"

#include <algorithm>

#include "reconstruction/core/glimpse.hpp"
#include "reconstruction/solve/report.hpp"

namespace fpmkit {
namespace {

constexpr double most_samples = 4e6;
constexpr int idle_factor = 6;
constexpr std::chrono::milliseconds least_pause{40};

/// The camera pixels along one axis that are nearer to this tile than to its neighbours, within the solved region.
std::pair<int, int> own_stretch(std::span<const int> starts, int tile, int measured, int first, int end) {
  const auto border = [&](int next) {
    return std::clamp((starts[next - 1] + measured + starts[next]) / 2, first, end);
  };
  return {tile > 0 ? border(tile) : first, tile + 1 < std::ssize(starts) ? border(tile + 1) : end};
}

Region own_region(const Plan& plan, int tile) {
  const TileGrid& grid = plan.grid;
  const int columns = grid.extent().columns;
  const auto [top, bottom] =
      own_stretch(grid.row_starts, tile / columns, grid.measured.rows, plan.region.row, plan.region.end_row());
  const auto [left, right] = own_stretch(grid.column_starts, tile % columns, grid.measured.columns, plan.region.column,
                                         plan.region.end_column());
  return {top, left, bottom - top, right - left};
}

/// Tiles of one row, each with its own mean phase taken off.
Glimpse paste(const Plan& plan, TileRange tiles, std::span<const Polar> fields, int upsample) {
  const Region first = own_region(plan, tiles.first);
  const int columns = own_region(plan, tiles.end() - 1).end_column() - first.column, scale = plan.upsample;
  const Image<float> blank({first.rows * upsample, columns * upsample});
  Glimpse glimpse{plan.output_extent(),
                  {(first.row - plan.region.row) * scale, (first.column - plan.region.column) * scale,
                   first.rows * scale, columns * scale},
                  blank,
                  blank};
  const Extent samples{plan.grid.measured.rows * upsample, plan.grid.measured.columns * upsample};
  for (int i = 0; i < tiles.count; ++i) {
    const std::span field = fields.subspan(i * samples.area(), samples.area());
    Complex mean{};
    for (std::size_t k = 0; k < field.size(); k += 37)
      mean = mean + scaled(phasor(field[k].phase_rad), field[k].amplitude);
    const float piston_rad = argument(mean);
    const Region own = own_region(plan, tiles.first + i), measured = plan.grid.measured_region(tiles.first + i);
    const Index from{(own.row - measured.row) * upsample, (own.column - measured.column) * upsample};
    for (int row = 0; row < own.rows * upsample; ++row) {
      for (int column = 0, to = (own.column - first.column) * upsample; column < own.columns * upsample;
           ++column, ++to) {
        const Polar value = field[std::size_t(from.row + row) * samples.columns + from.column + column];
        glimpse.amplitude(row, to) = value.amplitude;
        glimpse.phase(row, to) = wrapped(value.phase_rad - piston_rad);
      }
    }
  }
  return glimpse;
}

}  // namespace

void Glimpses::offer(TileRange tiles, const SweepState& state) {
  const auto start = std::chrono::steady_clock::now();
  if (!progress_.on_glimpse || (start < next_ && state.done < 1)) return;
  const std::size_t pixels = plan_.grid.measured.area();
  const int upsample =
      std::clamp(int(std::sqrt(most_samples / double(pixels * plan_.grid.count()))), 1, plan_.upsample);
  const std::vector<Polar> fields = state.batch.glimpse(upsample);
  const std::vector<float> residuals = residual_per_sweep(state.tiles);
  const int columns = plan_.grid.extent().columns;
  for (TileRange row{tiles.first, 0}; row.end() < tiles.end();) {
    row = {row.end(), std::min(tiles.end(), (row.end() / columns + 1) * columns) - row.end()};
    Glimpse glimpse = paste(
        plan_, row, std::span(fields).subspan((row.first - tiles.first) * pixels * upsample * upsample), upsample);
    glimpse.residual_per_sweep = residuals;
    if (!glimpse.amplitude.pixels.empty()) progress_.on_glimpse(glimpse);
  }
  const auto end = std::chrono::steady_clock::now();
  next_ = end + least_pause + idle_factor * (end - start);
}

}  // namespace fpmkit
