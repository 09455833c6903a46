#include "reconstruction/front_end/frame_sample.hpp"

#include <algorithm>
#include <numeric>

#include "reconstruction/core/crop.hpp"
#include "reconstruction/front_end/dark_frame.hpp"
#include "reconstruction/operators/image_operators.hpp"

namespace fpmkit {
namespace {

constexpr int most_cells = 8, least_side = 16, widest_cell = 64, cell_rows = 8, least_pixels = 32;

/// Cell `i` of `count` along a side, in the middle of its share.
int cell_start(int i, int count, int side, int cell_side) { return ((2 * i + 1) * side / count - cell_side) / 2; }

/// Takes off the dark frame, and turns what cannot be trusted into NaN. The cell has only its highest value as yet.
Cell prepare(Image<float>& pixels, Region place, const StackInfo& info, const std::vector<Defect>& defects) {
  for (const Defect& defect : defects) pixels(defect.pixel.row - place.row, defect.pixel.column - place.column) = NAN;
  Cell cell;
  for (float& value : pixels.pixels) {
    if (!(value < info.saturation)) value = NAN;
    if (!(value >= cell.highest)) continue;
    cell.highest_count = value == cell.highest ? cell.highest_count + 1 : 1;
    cell.highest = value;
  }
  subtract_dark_frame(pixels, place, info);
  return cell;
}

/// The lowest decile of finite values. A cut near it, made without branches, leaves the search few of them.
float low_tail_of(std::vector<float> values, const ImageStatistics& statistics) {
  const auto cut = float(statistics.mean() - 0.8 * std::sqrt(statistics.variance()));
  auto below_end = values.begin();
  for (float& value : values) {
    const bool is_below = value < cut;
    std::swap(value, *below_end);
    below_end += int(is_below);
  }
  const auto chosen = values.begin() + std::lround(0.1 * double(values.size() - 1));
  std::nth_element(chosen < below_end ? values.begin() : below_end, chosen,
                   chosen < below_end ? below_end : values.end());
  return *chosen;
}

Cell measure(Image<float> pixels, Region place, const StackInfo& info, const std::vector<Defect>& defects) {
  const Cell unmeasured = prepare(pixels, place, info, defects);
  ImageStatistics values, bends;
  for (const float value : pixels.pixels) values.include(value);
  // Immerkaer's operator looks at the corners of the spectrum.
  const auto bend = [&](int row, int column) {
    return pixels(row, column - 1) - 2 * pixels(row, column) + pixels(row, column + 1);
  };
  for (int row = 1; row + 1 < place.rows; ++row) {
    for (int column = 1; column + 1 < place.columns; ++column) {
      bends.include((bend(row - 1, column) - 2 * bend(row, column) + bend(row + 1, column)) / 6);
    }
  }
  if (bends.count < least_pixels) return unmeasured;
  std::erase_if(pixels.pixels, [](float value) { return !std::isfinite(value); });
  const Cell cell{.centre_px = {place.row + (place.rows - 1) / 2.0, place.column + (place.columns - 1) / 2.0},
                  .mean = float(values.mean()),
                  .variance = float(values.variance()),
                  .low_tail = low_tail_of(std::move(pixels.pixels), values),
                  .roughness = float(bends.sum_of_squares / bends.count),
                  .measured = true,
                  .highest = unmeasured.highest,
                  .highest_count = unmeasured.highest_count};
  return std::isfinite(cell.variance + cell.roughness) ? cell : unmeasured;
}

}  // namespace

std::vector<float> FrameSample::list(float Cell::* member) const {
  std::vector<float> values;
  for (const Cell& cell : cells.pixels) {
    if (cell.measured) values.push_back(cell.*member);
  }
  return values;
}

float FrameSample::average(float Cell::* member) const {
  const std::vector<float> values = list(member);
  return values.empty() ? 0 : float(std::accumulate(values.begin(), values.end(), 0.0) / double(values.size()));
}

FrameSample sample_frame(const FrameSource& source, int frame, const std::vector<Defect>& defects) {
  const StackInfo& info = source.info();
  const Extent extent = info.microscope.frame;
  const Extent grid{clamped(extent.rows / least_side, 1, most_cells),
                    clamped(extent.columns / least_side, 1, most_cells)};
  const int columns = smaller(extent.columns / grid.columns, widest_cell);
  const int rows = smaller(extent.rows / grid.rows, cell_rows * widest_cell / columns);
  // Where a read decodes more than the rows between two cells, one read is cheaper than several.
  const bool at_once = info.rows_per_block > extent.rows / grid.rows;
  const FrameSample* const early = has_dark_frame(info) ? nullptr : source.early_sample(frame);

  FrameSample sample = early ? *early : FrameSample{Image<Cell>(grid)};
  Image<float> held;
  for (int y = 0; y < grid.rows; ++y) {
    const int top = cell_start(y, grid.rows, extent.rows, rows);
    const Region read = at_once ? whole(extent) : Region{top, 0, rows, extent.columns};
    if (!at_once) held.pixels.clear();
    for (int x = 0; x < grid.columns; ++x) {
      const Region place{top, cell_start(x, grid.columns, extent.columns, columns), rows, columns};
      const std::vector<Defect> within = defects_within(defects, place);
      if (early && within.empty()) continue;
      if (held.pixels.empty()) held = read_image(source, frame, read);
      sample.cells(y, x) = measure(cropped(held, {top - read.row, place.column, rows, columns}), place, info, within);
    }
  }
  return sample;
}

}  // namespace fpmkit
