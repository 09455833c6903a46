#include "reconstruction/refine/windows.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "reconstruction/core/regions.hpp"
#include "reconstruction/solve/schedule.hpp"
#include "reconstruction/stages/tables.hpp"

namespace fpmkit {
namespace {

/// A cell spans about so many periods of the objective's cut-off. Tiles get finer phase right by themselves.
constexpr double periods_per_cell = 1.25;
/// Larger cells could give a side that no transform takes.
constexpr int most_cell_px = 16;
/// The pupil is taken as even over a window.
constexpr int most_window_cells = 128;
/// A frame shows no phase slower than its LED's distance from the rim, so farther ones show little that cells can hold.
constexpr double farthest_from_rim = 0.36;
constexpr std::size_t most_frames = 10;

/// Calls `take(cell, mean)` for each cell of a region that has measured pixels, all of them sound.
template <class Take>
void average_cells(const FrameSource& source, int frame, Region region, int cell_px, float too_high, const Take& take) {
  const StackInfo& stack = source.info();
  std::vector<std::byte> bytes(region.extent().area() * pixel_bytes(stack.pixel_type));
  source.read(frame, region, bytes);
  const TilePixels pixels{bytes.data(), stack.pixel_type, region.columns};
  for (int row = 0; row < region.rows; row += cell_px) {
    for (int column = 0; column < region.columns; column += cell_px) {
      float sum = 0, count = 0, highest = -FLT_MAX;
      for (int y = row; y < row + cell_px; ++y) {
        for (int x = column; x < column + cell_px; ++x) {
          if (!stack.mask.measures(region.row + y, region.column + x)) continue;
          const float value = pixels.at(0, y, x);
          sum += value, count += 1, highest = larger(highest, value);
        }
      }
      if (highest < too_high && std::isfinite(sum / count)) take(Index{row / cell_px, column / cell_px}, sum / count);
    }
  }
}

/// The shape has no frames yet.
std::pair<TileGrid, WindowShape> lay_windows(const Plan& plan) {
  const Region area = plan.grid.measured_region(TileRange{0, plan.grid.count()});
  const int cell_px = int(std::clamp<double>(std::round(periods_per_cell * plan.sampling.samples_per_period), 1,
                                             std::min({most_cell_px, area.rows, area.columns})));
  // Windows need less overlap than tiles with their margin would get.
  constexpr int overlap_margin = 7;
  TileGrid grid = cover({0, 0, area.rows / cell_px, area.columns / cell_px},
                        most_window_cells - 2 * (WindowShape::margin - overlap_margin), overlap_margin);
  const auto [rows, columns] = grid.measured;
  const Extent cells{smooth_length(rows + 2 * WindowShape::margin), smooth_length(columns + 2 * WindowShape::margin)};
  const WindowShape shape{.cells = cells,
                          .measured = {(cells.rows - rows) / 2, (cells.columns - columns) / 2, rows, columns},
                          .cell_px = cell_px,
                          .pupil_radius = plan.shape.pupil_radius * float(cell_px) / float(plan.shape.camera_side())};
  return {std::move(grid), shape};
}

}  // namespace

bool is_refined(const Plan& plan) { return plan.grid.count() > 1 && settling::sweeps(plan) > 0; }

RefinementBytes refinement_bytes(const Plan& plan) {
  if (!is_refined(plan)) return {};
  constexpr std::size_t bytes_per_value = 80;  // for a cell of a frame, in all the fit's arrays
  const WindowShape shape = lay_windows(plan).second;
  const std::size_t upsample = refining_upsample(plan), binning = plan.shape.binning;
  return {shape.pixels().area() * sizeof(Complex) * (2 * upsample * upsample + most_frames * binning * binning),
          (most_frames + 1) * shape.cells.area() * bytes_per_value};
}

Windows::Windows(const Plan& plan, std::span<const SolvedTile> tiles)
    : plan_(plan),
      tiles_(tiles),
      area_(plan.grid.measured_region(TileRange{0, plan.grid.count()})),
      basis_(zernike_basis(plan.shape)) {
  std::tie(grid_, shape_) = lay_windows(plan);
  for (int window = 0; window < grid_.count(); ++window) {
    frames_.push_back(choose_frames(window));
    shape_.frames = std::max(shape_.frames, int(frames_.back().size()));
  }
}

Region Windows::measured_px(int window) const {
  const Region cells = grid_.measured_region(window);
  const int side = shape_.cell_px;
  return {area_.row + cells.row * side, area_.column + cells.column * side, cells.rows * side, cells.columns * side};
}

Index Windows::start(int window) const {
  const Region measured = measured_px(window);
  return {measured.row - shape_.measured.row * shape_.cell_px,
          measured.column - shape_.measured.column * shape_.cell_px};
}

Point Windows::disc_centre(int window, int frame) const {
  const Index first = start(window);
  const Point middle_px{first.row + shape_.pixels().rows / 2.0, first.column + shape_.pixels().columns / 2.0};
  return double(shape_.cell_px) / plan_.shape.camera_side() *
         plan_.disc_centre(plan_.stack.microscope, middle_px, frame);
}

std::vector<std::pair<const SolvedTile*, float>> Windows::tiles_under(int window) const {
  std::vector<std::pair<const SolvedTile*, float>> shares;
  const Region measured = measured_px(window);
  float total = 0;
  for (int tile = 0; tile < plan_.grid.count(); ++tile) {
    const float common = float(overlap(measured, plan_.grid.measured_region(tile)).extent().area());
    if (common > 0) shares.emplace_back(&tiles_[tile], common);
    total += common;
  }
  for (auto& [tile, share] : shares) share /= total;
  return shares;
}

std::vector<int> Windows::choose_frames(int window) const {
  const auto tiles = tiles_under(window);
  const double finest = plan_.upsample * shape_.cell_px / 2.0;
  std::vector<std::pair<double, int>> near;
  for (int step = 0; step < plan_.resting.end(); ++step) {
    const Point centre = disc_centre(window, plan_.order[step]);
    const double from_rim = std::abs(length(centre) - shape_.pupil_radius);
    const bool in_result = std::max(std::abs(centre.row), std::abs(centre.column)) + shape_.pupil_radius < finest;
    if (from_rim < farthest_from_rim && in_result &&
        std::ranges::any_of(tiles, [&](const auto& under) { return under.first->setup.energies[step] > 0; })) {
      near.emplace_back(from_rim, plan_.order[step]);
    }
  }
  std::ranges::sort(near);
  near.resize(std::min(near.size(), most_frames));
  std::vector<int> frames;
  frames.reserve(near.size());
  for (const auto& [from_rim, frame] : near) frames.push_back(frame);
  return frames;
}

Window Windows::read(int index, const FrameSource& source) const {
  const Index first = start(index);
  Window window{
      .start = first,
      .solved = overlap({first.row, first.column, shape_.pixels().rows, shape_.pixels().columns}, area_),
      .unit = 0,
      .curvature_rad = tiles_.front().setup.input.curvature_rad,
      .centres = std::vector<Vector2<float>>(shape_.frames),
      .intensities = std::vector(shape_.frames * shape_.cells.area(), std::numeric_limits<float>::quiet_NaN())};
  PupilModel pupil;
  float dark_level = 0, too_high = -FLT_MAX;
  for (const auto& [tile, share] : tiles_under(index)) {
    pupil.add(tile->result.zernike_rad.data(), share);
    window.unit += share * tile->setup.input.unit;
    dark_level += share * tile->result.dark_level;
    too_high = std::max(too_high, tile->setup.input.too_high);
  }
  for (auto terms = basis_.begin(); terms != basis_.end(); terms += PupilModel::terms)
    window.pupil_rad.push_back(std::inner_product(terms, terms + PupilModel::terms, pupil.phase_rad, 0.f));

  tbb::parallel_for(std::size_t{0}, frames_[index].size(), [&](std::size_t i) {
    const int frame = frames_[index][i];
    const Point centre = disc_centre(index, frame);
    window.centres[i] = {float(centre.row), float(centre.column)};
    const float unit = window.unit * float(plan_.stack.microscope.leds[frame].brightness);
    average_cells(source, frame, measured_px(index), shape_.cell_px, too_high, [&](Index cell, float mean) {
      const std::size_t row = i * shape_.cells.rows + shape_.measured.row + cell.row;
      window.intensities[row * shape_.cells.columns + shape_.measured.column + cell.column] =
          (mean - dark_level) / unit;
    });
  });
  return window;
}

}  // namespace fpmkit
