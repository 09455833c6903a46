#include "reconstruction/solve/report.hpp"

#include <algorithm>
#include <limits>

namespace fpmkit {
namespace {

/// Tiles are summed in the camera's counts, so that a dark tile's noise does not count as much as a bright one's.
struct Residual {
  double error = 0, energy = 0;

  void add(const SolvedTile& tile, float tile_error, float tile_energy) {
    error += double(tile.setup.input.unit) * tile_error;
    energy += double(tile.setup.input.unit) * tile_energy;
  }
  float value() const {
    return energy > 0 ? float(std::sqrt(error / energy)) : std::numeric_limits<float>::quiet_NaN();
  }
};

}  // namespace

std::vector<float> residual_per_sweep(std::span<const SolvedTile> tiles) {
  std::size_t sweeps = 0;
  for (const SolvedTile& tile : tiles) sweeps = std::max(sweeps, tile.sweep_errors.size());
  std::vector<float> values(sweeps);
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    Residual residual;
    // A tile that has converged keeps its last error.
    for (const SolvedTile& tile : tiles) {
      residual.add(tile, tile.sweep_errors[std::min(sweep, tile.sweep_errors.size() - 1)], tile.setup.weighted_energy);
    }
    values[sweep] = residual.value();
  }
  return values;
}

Report make_report(const Plan& plan, std::vector<SolvedTile> tiles, std::string device) {
  Report report{.settings = plan.options,
                .device = std::move(device),
                .optics = plan.stack.microscope.optics,
                .extent = plan.output_extent(),
                .pixel_size_m = plan.output_pixel_m(),
                .synthetic_na = plan.sampling.axial_na,
                .pupil_step_na = plan.pupil_step_na,
                .residual_per_sweep = residual_per_sweep(tiles),
                .tile_grid = plan.grid.extent()};
  for (const Led& led : plan.stack.microscope.leds) report.illumination_na.push_back(led.direction());

  const double defocus_rad_per_m =
      zernike::defocus_rad_per_m(report.optics.numerical_aperture, report.optics.wavelength_m);
  std::vector<Residual> per_led(plan.order.size());
  for (SolvedTile& tile : tiles) {
    for (std::size_t step = 0; step < plan.order.size(); ++step) {
      per_led[plan.order[step]].add(tile, tile.exposure_errors[step], tile.setup.energies[step]);
    }
    tile.result.defocus_m = float(tile.result.zernike_rad[zernike::defocus] / defocus_rad_per_m);
    report.tiles.push_back(std::move(tile.result));
  }
  for (const Residual& residual : per_led) report.residual_per_led.push_back(residual.value());
  return report;
}

}  // namespace fpmkit
