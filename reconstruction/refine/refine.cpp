#include "reconstruction/refine/refine.hpp"

#include <algorithm>

namespace fpmkit {
namespace {

/// The windows' phases, cross-faded over their overlaps.
class PhaseMosaic {
 public:
  explicit PhaseMosaic(const Windows& windows)
      : windows_(windows),
        mean_rad_(windows.grid().measured_region(TileRange{0, windows.grid().count()}).extent()),
        weights_(mean_rad_.extent) {}

  void add(int window, std::span<const float> phase_rad) {
    const WindowShape& shape = windows_.shape();
    const Region region = windows_.grid().measured_region(window);
    for (int row = 0; row < region.rows; ++row) {
      const std::span line = phase_rad.subspan(std::size_t(shape.measured.row + row) * shape.cells.columns);
      for (int column = 0; column < region.columns; ++column) {
        const float weight = cross_fade_weight({row, column}, region.extent());
        const float share = weight / (weights_(region.row + row, region.column + column) += weight);
        float& mean_rad = mean_rad_(region.row + row, region.column + column);
        mean_rad += share * (line[shape.measured.column + column] - mean_rad);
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

void Refinement::run(Workspace& workspace, TileShelf& shelf, std::span<const PhaseCorrection> corrections,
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

int windows_at_once(const Windows& windows, const DeviceInfo& device, std::size_t spare_bytes) {
  constexpr std::size_t bytes_per_value = 80;  // for a cell of a frame, in all the fit's arrays
  const std::size_t window_bytes = (windows.shape().frames + 1) * windows.shape().cells.area() * bytes_per_value;
  return int(
      std::clamp<std::size_t>(spare_bytes / window_bytes, 1, std::min(device.busy_tiles, windows.grid().count())));
}

}  // namespace fpmkit
