#include "calibration/fit/handedness.hpp"

#include <algorithm>
#include <numbers>

#include "calibration/circles/pose_search.hpp"
#include "reconstruction/core/least_squares.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

/// The log of the odds that the light diverges as an LED's does, rather than converging just as much. Objectives add
/// curvature of their own, now and then a lot, so the tails are heavy.
double odds_of_diverging(Estimate curvature, double height_m) {
  const double ratio = curvature.value * height_m, width = std::hypot(0.3, curvature.uncertainty * height_m);
  const double core = 3 * width * width;  // of Student's distribution with three degrees of freedom
  return 2 * std::log((core + (ratio + 1) * (ratio + 1)) / (core + (ratio - 1) * (ratio - 1)));
}

struct SolvedSite {
  Image<float> amplitude, phase;
  double pixel_m = 0;
};

SolvedSite solve_smooth_phase(const Rig& rig, const Trial& trial) {
  constexpr int sweeps = 30;
  TrialBatch batch(rig, {&trial, 1}, 2);
  for (int done = 1; done <= sweeps; ++done) batch.sweep(settling::stride(done, sweeps));
  batch.running.tiles->finish(batch.running.controls(), 0);
  const Extent extent = batch.plan.output_extent();
  SolvedSite site{Image<float>(extent), Image<float>(extent), batch.plan.output_pixel_m()};
  const PhaseCorrection none;
  batch.workspace->blend({&none, 1}, 0, extent.rows);
  batch.workspace->fetch(site.amplitude.pixels, site.phase.pixels);
  return site;
}

/// Fits a tilted bowl to the phase and takes it off. Returns the curvature of light that would explain it.
Estimate take_off_bowl(SolvedSite& site, double wavelength_m) {
  const Extent extent = site.phase.extent;
  const double half_side = std::sqrt(double(extent.area())) / 2;
  const auto terms_at = [&](int row, int column) {
    const double y = (row - extent.rows / 2.0) / half_side, x = (column - extent.columns / 2.0) / half_side;
    return std::array{1.0, y, x, y * y + x * x};
  };
  LeastSquares problem(4);
  for (int row = 0; row < extent.rows; ++row) {
    for (int column = 0; column < extent.columns; ++column)
      problem.add(terms_at(row, column), site.phase(row, column), site.amplitude(row, column));
  }
  const std::vector<double> bowl = problem.solve();
  for (int row = 0; row < extent.rows; ++row) {
    for (int column = 0; column < extent.columns; ++column) {
      site.phase(row, column) -=
          float(std::inner_product(bowl.begin(), bowl.end(), terms_at(row, column).begin(), 0.0));
    }
  }
  const double rad_per_curvature = std::numbers::pi * std::pow(half_side * site.pixel_m, 2) / wavelength_m;
  // The specimen has a bowl of its own, of about the size of the rest of its phase.
  return {bowl[3] / rad_per_curvature, std::max(0.05, 0.5 * standard_deviation(site.phase.pixels)) / rad_per_curvature};
}

/// The skewness of the phase's finest bumps, which a brief solve gets right even where the smooth phase is lost.
double fine_skewness(const SolvedSite& site) {
  constexpr int step = 3;
  double weights = 1e-30, squares = 1e-30, cubes = 0;
  for (int row = step; row < site.phase.extent.rows - step; ++row) {
    for (int column = step; column < site.phase.extent.columns - step; ++column) {
      double bump = 4 * site.phase(row, column), weight = site.amplitude(row, column);
      for (const Index at :
           {Index{row - step, column}, {row + step, column}, {row, column - step}, {row, column + step}}) {
        bump -= site.phase(at.row, at.column);
        weight = std::min<double>(weight, site.amplitude(at.row, at.column));
      }
      weights += weight * weight;
      squares += weight * weight * bump * bump;
      cubes += weight * weight * bump * bump * bump;
    }
  }
  return cubes / weights / std::pow(squares / weights, 1.5);
}

/// Specimens are thicker than their surroundings, in a minority of places, and absorb where they are thick.
double odds_of_delaying(const SolvedSite& site) {
  const double mean_amplitude = mean(site.amplitude.pixels);
  double weights = 1e-30, squares = 1e-30, cubes = 0, products = 0;
  for (std::size_t i = 0; i < site.phase.pixels.size(); ++i) {
    const double amplitude = site.amplitude.pixels[i], weight = amplitude / mean_amplitude,
                 delay = site.phase.pixels[i];
    weights += weight;
    squares += weight * delay * delay;
    cubes += weight * delay * delay * delay;
    products += weight * delay * (mean_amplitude - amplitude);
  }
  const double spread_rad = std::sqrt(squares / weights), skewness = cubes / weights / std::pow(spread_rad, 3);
  // A transparent specimen's amplitude is all artefact, so its correlation counts only as far as it has contrast.
  const double correlation =
      products / weights / (spread_rad * std::max(standard_deviation(site.amplitude.pixels), 0.15 * mean_amplitude));
  // A phase no larger than the errors of so brief a solve says little.
  const double trust = std::clamp((spread_rad - 0.03) / 0.05, 0.4, 1.0);
  // One fault of the solve can skew the phase without bound, so neither scale may overrule the other.
  const auto bounded = [](double odds) { return std::clamp(odds, -4.0, 4.0); };
  return bounded(bounded(trust * (2.5 * skewness + 6 * correlation)) + bounded(2 * fine_skewness(site)));
}

}  // namespace

std::string settle_handedness(const Rig& rig, Refinement& refinement, std::optional<double> curvature_doubt_per_m) {
  constexpr double decisive = 4.5, stated_odds = 1.5;
  Profile& profile = refinement.profile;
  const double height_m = rig.height_m(profile.pose);
  const std::optional<Estimate> curvature =
      curvature_doubt_per_m.transform([&](double doubt) { return Estimate{rig.curvature_per_m(profile.pose), doubt}; });
  double light = curvature ? odds_of_diverging(*curvature, height_m) : 0, specimen = 0;
  if (std::abs(light) < decisive) {
    // Starting from flat light favours neither sign, and leaves the light's bowl in the phase.
    Trial trial = refinement.trials(profile).front();
    if (!curvature) trial.profile.pose = rig.with_curvature(profile.pose, 0);
    SolvedSite site = solve_smooth_phase(rig, trial);
    const Estimate bowl = take_off_bowl(site, rig.stated().optics.wavelength_m);
    if (!curvature) light = odds_of_diverging(bowl, height_m);
    specimen = odds_of_delaying(site);
  }
  const int stated_way = int(profile.orientation == Orientation{}) -
                         int(profile.orientation == Orientation{.rows_reversed = true, .columns_reversed = true});
  const bool negate = light + specimen + stated_way * stated_odds < 0;
  if (negate) refinement.negate();
  if (negate && !curvature) profile.pose = rig.with_curvature(profile.pose, 1 / height_m);
  const double way = negate ? -1 : 1;
  const bool disputed = std::min(way * light, way * specimen) < -1 && way * light < decisive;
  const bool telling = way * (light + specimen) > 2 && !disputed, by_light = telling && way * light > 1,
             by_specimen = telling && way * specimen > 1;
  if (by_light && by_specimen) return "the light diverges and the specimen delays it";
  if (by_light) return "the light diverges";
  return by_specimen ? "the specimen delays the light" : "";
}

}  // namespace fpmkit
