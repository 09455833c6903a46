#include "io/picture/contrast.hpp"

#include <algorithm>
#include <cmath>

#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

constexpr double clipped_share = 0.003;
constexpr int sampled_side = 384;

std::vector<float> sample(const ResultSource& result, Quantity quantity, int channel) {
  const auto [rows, columns] = result.extent();
  const int row_step = divide_up(rows, sampled_side), column_step = divide_up(columns, sampled_side);
  std::vector<float> line(columns), values;
  for (int row = row_step / 2; row < rows; row += row_step) {
    result.read(quantity, channel, {row, 0, 1, columns}, line);
    // Each row starts elsewhere, so that the samples do not fall in step with a grating.
    for (int column = row / row_step % column_step; column < columns; column += column_step)
      values.push_back(line[column]);
  }
  return values;
}

}  // namespace

Contrast robust_contrast(std::span<const float> values) {
  std::vector<float> finite;
  std::ranges::copy_if(values, std::back_inserter(finite), [](float value) { return std::isfinite(value); });
  if (finite.empty()) return {};
  const Contrast robust{quantile(finite, clipped_share), quantile(finite, 1 - clipped_share)};
  // A few specks on an empty field are the picture.
  return robust.high > robust.low ? robust : Contrast{std::ranges::min(finite), std::ranges::max(finite)};
}

Contrast robust_contrast(const ResultSource& result, Quantity quantity, int channel) {
  return robust_contrast(sample(result, quantity, channel));
}

Contrast natural_contrast(const ResultSource& result) {
  // The dimmest of the colours' highlights is the nearest to the empty field's level.
  float white = INFINITY;
  for (int channel = 0; channel < result.channel_count(); ++channel)
    white = std::min(white, robust_contrast(result, Quantity::amplitude, channel).high);
  return {0, white};
}

}  // namespace fpmkit
