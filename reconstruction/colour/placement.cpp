#include "reconstruction/colour/placement.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "reconstruction/core/least_squares.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"
#include "reconstruction/front_end/optical_flow.hpp"

namespace fpmkit {
namespace {

constexpr int patches_per_side = 3, largest_patch = 384, least_patch = 128;
/// The scatter of a patch's shift, and how far the magnification usually differs between colours.
constexpr double shift_sigma_px = 0.2, magnification_sigma = 0.005;

std::vector<Region> lay_patches(Extent extent) {
  const auto along = [](int length) {
    const int count = std::clamp(length / least_patch, 1, patches_per_side),
              side = std::min(length / count, largest_patch);
    std::vector<std::pair<int, int>> stretches(count);
    for (int i = 0; i < count; ++i) stretches[i] = {int(std::int64_t(2 * i + 1) * length / count / 2) - side / 2, side};
    return stretches;
  };
  std::vector<Region> patches;
  for (const auto& [row, rows] : along(extent.rows)) {
    for (const auto& [column, columns] : along(extent.columns)) patches.push_back({row, column, rows, columns});
  }
  return patches;
}

struct Sighting {
  Point from_centre_px;
  std::optional<Point> shift_px;
};

/// The shift at the centre, along rows and columns, and its growth for each pixel outwards.
std::vector<double> fit_shifts(std::span<const Sighting> sightings) {
  std::vector<double> fit(3);
  for (int round = 0; round < 5; ++round) {
    LeastSquares problem(3);
    for (const auto& [place, shift] : sightings) {
      if (!shift) continue;
      // A patch of dust in another plane shifts differently.
      const double misfit =
          round == 0 ? 0 : distance(*shift, Point{fit[0], fit[1]} + fit[2] * place) / shift_sigma_px / 2;
      problem.add(std::array{1.0, 0.0, place.row}, shift->row, 1 / (1 + misfit * misfit));
      problem.add(std::array{0.0, 1.0, place.column}, shift->column, 1 / (1 + misfit * misfit));
    }
    for (const int i : {0, 1}) problem.add_prior(i, 0, 1e-6);
    problem.add_prior(2, 0, std::pow(shift_sigma_px / magnification_sigma, 2));
    fit = problem.solve();
  }
  return fit;
}

}  // namespace

Placement nominal_placement(const Report& reference, const Report& channel) {
  const auto centre_px = [](const Report& r) { return Point{r.extent.rows / 2.0, r.extent.columns / 2.0}; };
  const double step = reference.pixel_size_m / channel.pixel_size_m;
  return {centre_px(channel) - step * centre_px(reference), step};
}

Placement register_channel(const ResultSource& reference, const ResultSource& channel) {
  const Placement nominal = nominal_placement(reference.reports()[0], channel.reports()[0]);
  const Point centre_px{reference.extent().rows / 2.0, reference.extent().columns / 2.0};
  const std::vector<Region> patches = lay_patches(reference.extent());
  // A stain may show in one colour alone, and an unstained specimen only in the phase.
  std::vector<Sighting> sightings(2 * patches.size());
  tbb::parallel_for(std::size_t(0), sightings.size(), [&](std::size_t i) {
    const Region patch = patches[i / 2];
    const Quantity quantity = i % 2 == 0 ? Quantity::amplitude : Quantity::phase;
    sightings[i] = {Point{patch.row + patch.rows / 2.0, patch.column + patch.columns / 2.0} - centre_px,
                    find_translation_px(reference.image(quantity, 0, patch),
                                        read_placed(channel, quantity, nominal, patch), cpu_operators())};
  });
  const std::vector<double> fit = fit_shifts(sightings);
  return {nominal.origin_px + nominal.step * (Point{fit[0], fit[1]} - fit[2] * centre_px), nominal.step * (1 + fit[2])};
}

Image<float> read_placed(const ResultSource& channel, Quantity quantity, const Placement& placement, Region region) {
  const Point first = placement.origin_px + placement.step * Point{double(region.row), double(region.column)};
  const auto needed = [&](double start, int count, int length) {
    const double reach = 2 * std::max(placement.step, 1.0) + 1;
    const int from = std::clamp(int(start - reach), 0, length - 1);
    return std::pair(from, std::clamp(int(start + placement.step * count + reach) + 1, from + 1, length) - from);
  };
  const auto [row, rows] = needed(first.row, region.rows, channel.extent().rows);
  const auto [column, columns] = needed(first.column, region.columns, channel.extent().columns);
  return cpu_operators().resample(
      channel.image(quantity, 0, {row, column, rows, columns}),
      {region.extent(), first - Point{double(row), double(column)}, {placement.step, placement.step}},
      Interpolation::bicubic);
}

}  // namespace fpmkit
