#include "reconstruction/refine/refine.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fpmkit {
namespace {

/// It fades out where the frames do, since the phase there mostly makes up for the margin.
Image<float> measured_part(const WindowShape& shape, std::span<const float> cells) {
  Image<float> part(shape.measured.extent());
  for (int row = 0; row < part.extent.rows; ++row) {
    const std::size_t first = std::size_t(shape.measured.row + row) * shape.cells.columns + shape.measured.column;
    for (int column = 0; column < part.extent.columns; ++column)
      part(row, column) = edge_ramp({row, column}, part.extent) * cells[first + column];
  }
  return part;
}

/// The fit has an error of its own, which is all that it finds on an empty slide. Only what exceeds that is kept.
float share_to_keep(std::span<const float> phase_rad) {
  constexpr double own_error_rad = 0.011;
  const double found = std::inner_product(phase_rad.begin(), phase_rad.end(), phase_rad.begin(), 0.0);
  const double own = own_error_rad * own_error_rad * double(phase_rad.size());
  return found > own ? float(1 - std::pow(own / found, 2)) : 0;
}

/// The windows' phases, cross-faded over their overlaps.
class PhaseMosaic {
 public:
  explicit PhaseMosaic(const Windows& windows)
      : windows_(windows),
        mean_rad_(windows.grid().measured_region(TileRange{0, windows.grid().count()}).extent()),
        weights_(mean_rad_.extent) {}

  void add(int window, std::span<const float> cells_rad) {
    const Image<float> phase_rad = measured_part(windows_.shape(), cells_rad);
    const float gain = share_to_keep(phase_rad.pixels);
    const Region region = windows_.grid().measured_region(window);
    for (int row = 0; row < region.rows; ++row) {
      for (int column = 0; column < region.columns; ++column) {
        const int y = region.row + row, x = region.column + column;
        const float weight = cross_fade_weight({row, column}, region.extent());
        const float share = weight / (weights_(y, x) += weight);
        mean_rad_(y, x) += share * (gain * phase_rad(row, column) - mean_rad_(y, x));
      }
    }
  }

  const Image<float>& phase_rad() const { return mean_rad_; }

 private:
  const Windows& windows_;
  Image<float> mean_rad_, weights_;
};

void cut_window(const Window& window, Refiner& refiner, TileShelf& shelf,
                std::span<const PhaseCorrection> corrections) {
  for (Region rest = window.solved; rest.rows > 0;) {
    const int rows = shelf.fetch_top_of(rest);
    refiner.blend(corrections, window, rest.row - window.solved.row, rows);
    rest.row += rows;
    rest.rows -= rows;
  }
  refiner.add(window);
}

}  // namespace

void PhaseRefinement::run(Workspace& workspace, TileShelf& shelf, std::span<const PhaseCorrection> corrections,
                          std::span<Patch> patches) const {
  const WindowShape& shape = windows.shape();
  if (shape.frames == 0) return;
  const std::unique_ptr<Refiner> refiner = workspace.make_refiner(shape, windows_at_once);
  PhaseMosaic mosaic(windows);
  for (int first = 0, count = windows.grid().count(); first < count; first += windows_at_once) {
    const int end = std::min(first + windows_at_once, count);
    for (int window = first; window < end; ++window) {
      progress.update("refining", double(window) / count);
      cut_window(windows.read(window, source), *refiner, shelf, corrections);
    }
    const std::vector<float> phases_rad = refiner->solve();
    for (int window = first; window < end; ++window)
      mosaic.add(window, std::span(phases_rad).subspan((window - first) * shape.cells.area()));
  }

  const Image<float>& phase_rad = mosaic.phase_rad();
  workspace.add_phase(phase_rad, shape.cell_px);
  const PhaseCells cells{
      phase_rad.pixels.data(), phase_rad.extent, {windows.area().row, windows.area().column}, shape.cell_px};
  for (Patch& patch : patches)
    patch.phase_rad += cells.at(float(patch.centre_px().row), float(patch.centre_px().column));
}

}  // namespace fpmkit
