#include "reconstruction/stages/tables.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace fpmkit {

std::vector<float> zernike_basis(const TileShape& shape) {
  const int reach = shape.reach(), width = 2 * reach + 1;
  std::vector<float> basis(std::size_t(PupilModel::terms) * width * width);
  tbb::parallel_for(-reach, reach + 1, [&](int y) {
    float* next = &basis[std::size_t(y + reach) * width * PupilModel::terms];
    for (int x = -reach; x <= reach; ++x) {
      // High orders shoot up outside the rim, so the rim's value continues there.
      const double radius = std::max<double>(shape.pupil_radius, std::sqrt(y * y + x * x));
      for (const double value : zernike::values_at({y / radius, x / radius})) *next++ = float(value);
    }
  });
  return basis;
}

std::vector<GridPixel> pixel_order(const Sweeper& sweeper, const TileShape& shape) {
  std::vector<GridPixel> pixels(shape.camera_area());
  for (int place = 0; place < std::ssize(pixels); ++place) {
    const Index pixel = sweeper.pixel_at(place);
    pixels[place] = {std::uint8_t(pixel.row), std::uint8_t(pixel.column)};
  }
  return pixels;
}

std::vector<Index> tile_starts(const TileGrid& grid) {
  std::vector<Index> starts;
  for (const int row : grid.row_starts) {
    for (const int column : grid.column_starts) starts.push_back({row, column});
  }
  return starts;
}

std::vector<TileSpan> tile_spans(std::span<const int> starts, int measured) {
  std::vector<TileSpan> spans(starts.back() + measured);
  for (int pixel = 0; pixel < std::ssize(spans); ++pixel) {
    spans[pixel] = {int(std::ranges::upper_bound(starts, pixel - measured) - starts.begin()),
                    int(std::ranges::upper_bound(starts, pixel) - starts.begin())};
  }
  return spans;
}

}  // namespace fpmkit
