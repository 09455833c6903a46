#include "reconstruction/stitch/background.hpp"

#include <algorithm>
#include <array>

#include "reconstruction/core/least_squares.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

constexpr double most_patches = 8000;
constexpr double roughest_background = 0.15, least_clear_share = 0.05;

struct Height {
  Point place_px;
  double phase_rad = 0;
};

/// A polynomial over a region of the camera.
struct Surface {
  Region region;
  int order = 0;
  std::vector<double> coefficients;

  static constexpr int highest_order = 4;
  using Monomials = std::array<double, (highest_order + 1) * (highest_order + 2) / 2>;

  /// Degree by degree, so that a lower order takes the first ones.
  Monomials monomials(Point place) const {
    const double y = 2 * (place.row - region.row) / region.rows - 1,
                 x = 2 * (place.column - region.column) / region.columns - 1;
    const double yy = y * y, yx = y * x, xx = x * x;
    return {1, y, x, yy, yx, xx, yy * y, yy * x, y * xx, x * xx, yy * yy, yy * yx, yy * xx, yx * xx, xx * xx};
  }

  double at(Point place) const {
    return std::inner_product(coefficients.begin(), coefficients.end(), monomials(place).begin(), 0.0);
  }

  /// `problem` holds so many heights.
  void fit(LeastSquares problem, std::size_t heights) {
    // Keeps the surface tame where no clear patch holds it.
    for (int term = 1; term < problem.unknowns(); ++term) problem.add_prior(term, 0, 1e-4 * double(heights));
    coefficients = problem.solve();
  }
};

int tile_along(std::span<const int> starts, int measured, int pixel) {
  return int(std::ranges::min_element(
                 starts, {}, [&](int start) { return std::abs(2 * (pixel - start) + Patch::side - measured); }) -
             starts.begin());
}

/// Fits, and drops the heights that stand off the surface. True if the surface stands out from the scatter of the rest.
bool fit_robustly(Surface& surface, std::span<const Height> heights) {
  LeastSquares problem((surface.order + 1) * (surface.order + 2) / 2);
  std::vector<double> fitted(heights.size());
  std::vector<bool> counts(heights.size());
  const auto of_those_that_count = [&](const auto& value_of) {
    std::vector<double> values;
    for (std::size_t i = 0; i < heights.size(); ++i) {
      if (counts[i]) values.push_back(value_of(i));
    }
    return values;
  };
  // Few heights change sides in a round, and only those are added or taken out.
  const auto count = [&](std::size_t i, bool wanted) {
    if (counts[i] != wanted) problem.add(surface.monomials(heights[i].place_px), heights[i].phase_rad, wanted ? 1 : -1);
    counts[i] = wanted;
  };
  for (std::size_t i = 0; i < heights.size(); ++i) count(i, true);
  // A specimen delays the light, so heights above the surface are the more suspect.
  const auto above = [&](std::size_t i) { return heights[i].phase_rad - fitted[i]; };
  double scatter = 0;
  for (int round = 0; round < 6; ++round) {
    surface.fit(problem, std::ranges::count(counts, true));
    std::ranges::transform(heights, fitted.begin(), [&](const Height& height) { return surface.at(height.place_px); });
    scatter = sigma_per_deviation * median(of_those_that_count([&](std::size_t i) { return std::abs(above(i)); }));
    for (std::size_t i = 0; i < heights.size(); ++i) count(i, above(i) <= 2 * scatter && above(i) >= -3 * scatter);
  }
  return standard_deviation(of_those_that_count([&](std::size_t i) { return fitted[i]; })) > scatter;
}

}  // namespace

float corrected_phase_rad(const TileGrid& grid, const Patch& patch, std::span<const PhaseCorrection> corrections) {
  const Point offset = patch.centre_px() - grid.centre_px(patch.tile);
  return patch.phase_rad + corrections[patch.tile].at(float(offset.row), float(offset.column));
}

std::vector<Patch> lay_patches(const TileGrid& grid, Region region) {
  const int step = std::max(Patch::side, int(std::sqrt(double(region.extent().area()) / most_patches)));
  std::vector<Patch> patches;
  for (int row = region.row; row + Patch::side <= region.end_row(); row += step) {
    const int tile_row = tile_along(grid.row_starts, grid.measured.rows, row);
    for (int column = region.column; column + Patch::side <= region.end_column(); column += step) {
      const int tile_column = tile_along(grid.column_starts, grid.measured.columns, column);
      patches.push_back({tile_row * grid.extent().columns + tile_column, {row, column}});
    }
  }
  return patches;
}

void level_background(const TileGrid& grid, std::span<const Patch> patches, bool flatten,
                      std::span<PhaseCorrection> corrections) {
  if (patches.empty()) return;
  std::vector<float> amplitudes, roughnesses;
  for (const Patch& patch : patches) amplitudes.push_back(patch.amplitude);
  const float clear_amplitude = 0.75f * quantile(amplitudes, 0.95);
  for (const Patch& patch : patches) {
    if (patch.amplitude >= clear_amplitude) roughnesses.push_back(patch.roughness);
  }
  const double even = std::min(roughest_background, 1.5 * quantile(roughnesses, 0.25));

  std::vector<Height> clear;
  std::vector<double> lit_phases, clear_phases;
  for (const Patch& patch : patches) {
    if (patch.amplitude < clear_amplitude) continue;
    lit_phases.push_back(corrected_phase_rad(grid, patch, corrections));
    if (patch.roughness > even) continue;
    clear.push_back({patch.centre_px(), lit_phases.back()});
    clear_phases.push_back(lit_phases.back());
  }

  const Region region = grid.measured_region(TileRange{0, grid.count()});
  const bool has_background = double(clear.size()) >= std::max(30.0, least_clear_share * double(patches.size()));
  Surface surface{region, 0, {has_background ? median(clear_phases) : quantile(lit_phases, 0.1)}};
  if (has_background && flatten) {
    Surface curved{region, std::min(grid.extent().rows, grid.extent().columns) >= 5 ? Surface::highest_order : 2};
    if (fit_robustly(curved, clear)) surface = curved;
  }
  subtract_surface(grid, corrections, [&](Point place) { return surface.at(place); });
}

}  // namespace fpmkit
