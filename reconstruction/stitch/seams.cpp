#include "reconstruction/stitch/seams.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <map>
#include <numbers>
#include <optional>
#include <queue>

#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

constexpr int pieces_per_overlap = 4;
/// The variance of a seam's piece over that of a tile's tilt. Along a seam, real and simulated tiles differ in slope
/// hardly more than in bend, so most of that is local error, which would add up across the field if taken for tilt.
constexpr double tilt_prior = 4, piston_prior = 1e-9;
/// Each tile learns its LEDs' brightness, which leaves its own scale a percent or two off.
constexpr double gain_prior = 0.3;

/// Pistons chained along the most certain overlaps. What they leave over is small, so the fit meets no wrapped angle.
std::vector<double> chain_pistons(int tiles, std::span<const Seam> seams, std::span<const SeamFit> fits) {
  std::vector<std::map<int, SeamFit>> links(tiles);
  for (std::size_t i = 0; i < seams.size(); ++i) {
    const auto [first, second, region] = seams[i];
    links[first][second].merge(fits[i]);
    links[second][first].merge({{fits[i].phasors.re, -fits[i].phasors.im}, -fits[i].differences_rad, fits[i].weights});
  }
  std::vector<double> pistons(tiles);
  std::vector<bool> reached(tiles);
  std::priority_queue<std::tuple<float, int, double>> frontier;
  for (frontier.emplace(0, tiles / 2, 0); !frontier.empty();) {
    const auto [strength, tile, piston] = frontier.top();
    frontier.pop();
    if (reached[tile]) continue;
    reached[tile] = true;
    pistons[tile] = piston;
    for (const auto& [neighbour, link] : links[tile])
      frontier.emplace(link.strength(), neighbour, piston + link.angle_rad());
  }
  return pistons;
}

struct Plane {
  double level = 0;
  Point slope;  ///< per camera pixel
};

/// The plane for each tile that best cancels `mismatch(seam)`, the first tile's excess over the second.
/// Without a prior for the slope, the planes are level.
std::vector<Plane> fit_planes(const TileGrid& grid, std::span<const Seam> seams, std::span<const SeamFit> fits,
                              double level_prior, std::optional<double> slope_prior,
                              const std::function<double(std::size_t)>& mismatch) {
  const int per_tile = slope_prior ? 3 : 1, unknowns = per_tile * grid.count();
  const double lever = std::max(grid.measured.rows, grid.measured.columns) / 2.0;
  double mean_strength = 1e-30;
  for (const SeamFit& fit : fits) mean_strength += fit.strength() / double(seams.size());

  std::vector<Eigen::Triplet<double>> terms;
  Eigen::VectorXd wanted = Eigen::VectorXd::Zero(std::ssize(seams) + unknowns);
  int equation = 0;
  for (; equation < std::ssize(seams); ++equation) {
    const auto& [first, second, region] = seams[equation];
    const double weight = std::sqrt(fits[equation].strength() / mean_strength);
    wanted[equation] = weight * mismatch(equation);
    for (const auto& [tile, sign] : {std::pair(first, -weight), std::pair(second, weight)}) {
      const Point centre = grid.centre_px(tile);
      terms.emplace_back(equation, per_tile * tile, sign);
      if (!slope_prior) continue;
      terms.emplace_back(equation, 3 * tile + 1, sign * (region.row + region.rows / 2.0 - centre.row) / lever);
      terms.emplace_back(equation, 3 * tile + 2, sign * (region.column + region.columns / 2.0 - centre.column) / lever);
    }
  }
  for (int i = 0; i < unknowns; ++i)
    terms.emplace_back(equation++, i, std::sqrt(i % per_tile == 0 ? level_prior : slope_prior.value_or(0)));

  Eigen::SparseMatrix<double> design(equation, unknowns);
  design.setFromTriplets(terms.begin(), terms.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(design.transpose() * design);
  const Eigen::VectorXd fit = solver.solve(design.transpose() * wanted);
  if (!fit.allFinite())
    throw Error("the solve diverged; check that the LED positions and optics describe these frames");

  std::vector<Plane> planes(grid.count());
  for (Eigen::Index i = 0; i < grid.count(); ++i)
    planes[i] = {fit[per_tile * i], slope_prior ? Point{fit[3 * i + 1] / lever, fit[3 * i + 2] / lever} : Point{}};
  return planes;
}

}  // namespace

void subtract_surface(const TileGrid& grid, std::span<PhaseCorrection> corrections,
                      const std::function<double(Point)>& surface_rad) {
  // The parabolas meet the surface near the seams, where neighbours must agree.
  const Point step{0.45 * grid.measured.rows, 0.45 * grid.measured.columns};
  tbb::parallel_for(0, grid.count(), [&](int tile) {
    const auto at = [&](int y, int x) {
      return surface_rad(grid.centre_px(tile) + Point{y * step.row, x * step.column});
    };
    const double middle = at(0, 0), above = at(-1, 0), below = at(1, 0), left = at(0, -1), right = at(0, 1);
    PhaseCorrection& correction = corrections[tile];
    correction.piston_rad -= float(middle);
    correction.slope_rad.row -= float((below - above) / (2 * step.row));
    correction.slope_rad.column -= float((right - left) / (2 * step.column));
    correction.bend_rad.row -= float((below + above - 2 * middle) / (2 * step.row * step.row));
    correction.bend_rad.column -= float((right + left - 2 * middle) / (2 * step.column * step.column));
    correction.twist_rad -= float((at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / (4 * step.row * step.column));
  });
}

std::vector<Seam> find_seams(const TileGrid& grid) {
  std::vector<Seam> seams;
  const int columns = grid.extent().columns;
  const auto add = [&](int first, int second, int Region::* start, int Region::* length) {
    const Region a = grid.measured_region(first), b = grid.measured_region(second);
    const Region overlap{b.row, b.column, a.end_row() - b.row, a.end_column() - b.column};
    for (int piece = 0; piece < pieces_per_overlap; ++piece) {
      Region region = overlap;
      region.*start += overlap.*length * piece / pieces_per_overlap;
      region.*length = overlap.*start + overlap.*length * (piece + 1) / pieces_per_overlap - region.*start;
      seams.push_back({first, second, region});
    }
  };
  for (int tile = 0; tile < grid.count(); ++tile) {
    if ((tile + 1) % columns != 0) add(tile, tile + 1, &Region::row, &Region::rows);
    if (tile + columns < grid.count()) add(tile, tile + columns, &Region::column, &Region::columns);
  }
  return seams;
}

std::vector<PhaseCorrection> match_phases(const TileGrid& grid, std::span<const Seam> seams,
                                          std::span<const SeamFit> fits) {
  std::vector<double> pistons;
  std::vector<Plane> phases, gains;
  const auto phase_mismatch = [&](std::size_t i) {
    return std::remainder(fits[i].angle_rad() + pistons[seams[i].first_tile] - pistons[seams[i].second_tile],
                          2 * std::numbers::pi);
  };
  const auto gain_mismatch = [&](std::size_t i) {
    return fits[i].weights > 0 ? fits[i].contrasts / fits[i].weights : 0;
  };
  tbb::parallel_invoke(
      [&] {
        pistons = chain_pistons(grid.count(), seams, fits);
        phases = fit_planes(grid, seams, fits, piston_prior, tilt_prior, phase_mismatch);
      },
      [&] { gains = fit_planes(grid, seams, fits, gain_prior, std::nullopt, gain_mismatch); });
  std::vector<PhaseCorrection> corrections(grid.count());
  for (int tile = 0; tile < grid.count(); ++tile) {
    corrections[tile] = {.piston_rad = float(pistons[tile] + phases[tile].level),
                         .slope_rad = {float(phases[tile].slope.row), float(phases[tile].slope.column)},
                         .gain = float(std::exp(gains[tile].level))};
  }
  return corrections;
}

}  // namespace fpmkit
