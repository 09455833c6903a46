#include "app/viewer/imaging/live_picture.hpp"

#include <algorithm>

namespace fpmkit::viewer {
namespace {

constexpr int largest_side = 1024;

void paste(const Glimpse& glimpse, const Image<float>& part, Image<float>& mosaic) {
  const Region region = glimpse.region;
  const double row_step = double(glimpse.result.rows) / mosaic.extent.rows;
  const double column_step = double(glimpse.result.columns) / mosaic.extent.columns;
  for (int row = int(region.row / row_step); row < mosaic.extent.rows; ++row) {
    const double down = ((row + 0.5) * row_step - region.row) / region.rows;
    if (down >= 1) break;
    for (int column = int(region.column / column_step); down >= 0 && column < mosaic.extent.columns; ++column) {
      const double along = ((column + 0.5) * column_step - region.column) / region.columns;
      if (along >= 1) break;
      if (along >= 0) mosaic(row, column) = part(int(down * part.extent.rows), int(along * part.extent.columns));
    }
  }
}

}  // namespace

std::optional<LivePicture> LiveMosaic::add(const Glimpse& glimpse) {
  const int step = divide_up(std::max(glimpse.result.rows, glimpse.result.columns), largest_side);
  const Extent extent{divide_up(glimpse.result.rows, step), divide_up(glimpse.result.columns, step)};
  if (amplitude_.extent != extent) amplitude_ = phase_ = Image<float>(extent, NAN);
  paste(glimpse, glimpse.amplitude, amplitude_);
  paste(glimpse, glimpse.phase, phase_);

  const auto start = std::chrono::steady_clock::now();
  if (start < next_picture_) return {};
  LivePicture picture{std::make_shared<Pyramid>(layer_of(amplitude_)), std::make_shared<Pyramid>(layer_of(phase_)),
                      glimpse.residual_per_sweep};
  next_picture_ = start + 15 * (std::chrono::steady_clock::now() - start);
  return picture;
}

}  // namespace fpmkit::viewer
