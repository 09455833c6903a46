#include "app/viewer/imaging/layer.hpp"

#include <algorithm>
#include <memory>

#include "reconstruction/core/crop.hpp"

namespace fpmkit::viewer {

Region middle_of(Extent extent, int side) {
  const int rows = std::min(extent.rows, side), columns = std::min(extent.columns, side);
  return {(extent.rows - rows) / 2, (extent.columns - columns) / 2, rows, columns};
}

Layer layer_of(Image<float> image) {
  const auto kept = std::make_shared<const Image<float>>(std::move(image));
  return {.extent = kept->extent, .read = [kept](int, Region region) { return cropped(*kept, region); }};
}

std::vector<float> sorted_sample(const Layer& layer) {
  constexpr int most_bands = 32, wanted = 40'000;
  const auto [rows, columns] = layer.extent;
  const int most_band_rows = columns > 4096 ? 1 : 8;
  const int bands = std::min(divide_up(rows, most_band_rows), most_bands), band_rows = std::min(rows, most_band_rows);
  // An odd stride does not lock on to a pattern of the pixels.
  const std::size_t stride = std::size_t(bands) * band_rows * columns * layer.planes / wanted | 1;
  std::vector<float> values;
  for (int plane = 0; plane < layer.planes; ++plane) {
    for (int band = 0; band < bands; ++band) {
      const int row = int((rows - band_rows) * (band + 0.5) / bands);
      const Image<float> part = layer.read(plane, {row, 0, band_rows, columns});
      for (std::size_t i = 0; i < part.pixels.size(); i += stride) {
        if (std::isfinite(part.pixels[i])) values.push_back(part.pixels[i]);
      }
    }
  }
  std::ranges::sort(values);
  return values;
}

std::vector<float> values_along(const Layer& layer, int plane, Point from, Point to) {
  constexpr int most_steps = 2048;
  const int steps = std::clamp(int(std::ceil(distance(from, to))), 1, most_steps);
  const auto [rows, columns] = layer.extent;
  std::vector<float> values(steps + 1);
  for (int step = 0; step <= steps; ++step) {
    const Point place = from + double(step) / steps * (to - from);
    if (place.row < -0.5 || place.row > rows - 0.5 || place.column < -0.5 || place.column > columns - 0.5) {
      values[step] = NAN;
      continue;
    }
    const double y = std::clamp(place.row, 0.0, rows - 1.0), x = std::clamp(place.column, 0.0, columns - 1.0);
    const int row = int(y), column = int(x), down = row + 1 < rows, right = column + 1 < columns;
    const Image<float> cell = layer.read(plane, {row, column, 1 + down, 1 + right});
    values[step] = float(std::lerp(std::lerp(cell(0, 0), cell(0, right), x - column),
                                   std::lerp(cell(down, 0), cell(down, right), x - column), y - row));
  }
  return values;
}

}  // namespace fpmkit::viewer
