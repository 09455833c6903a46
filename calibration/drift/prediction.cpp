#include "calibration/drift/prediction.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "reconstruction/cpu/cpu_backend.hpp"
#include "reconstruction/stages/seed.hpp"
#include "reconstruction/stages/tables.hpp"

namespace fpmkit {
namespace {

/// A solved field ends with the measured pixels. It fades to its mean over so many, or its edge would shine in dark
/// field.
int fade_width_px(const Plan& plan) {
  return std::min({plan.sampling.margin, plan.grid.measured.rows / 8, plan.grid.measured.columns / 8});
}

int upsample_for(const TileShape& shape, std::span<const Exposure> exposures) {
  int farthest = 0;
  for (const Exposure& exposure : exposures)
    farthest = std::max({farthest, std::abs(exposure.centre.row), std::abs(exposure.centre.column)});
  return smooth_length(divide_up(2 * (farthest + shape.reach() + 1), shape.camera_side()));
}

Image<Complex> solved_spectrum(TrialBatch& batch, int upsample) {
  const TileGrid& grid = batch.plan.grid;
  const std::vector<Polar> solved = batch.running.tiles->glimpse(upsample);
  Image<Complex> specimen({grid.measured.rows * upsample, grid.measured.columns * upsample});
  tbb::parallel_for(std::size_t(0), specimen.pixels.size(), [&](std::size_t i) {
    specimen.pixels[i] = scaled(phasor(solved[i].phase_rad), solved[i].amplitude);
  });
  Complex mean{};
  for (const Complex value : specimen.pixels) mean = mean + scaled(value, 1 / float(specimen.pixels.size()));

  const int side = batch.plan.shape.camera_side() * upsample;
  const auto fade = [width = float(fade_width_px(batch.plan) * upsample + 1)](int place, int length) {
    return s_curve(clamped(float(std::min(place + 1, length - place)) / width, 0.f, 1.f));
  };
  Image<Complex> field({side, side});
  tbb::parallel_for(0, side, [&](int row) {
    for (int column = 0; column < side; ++column) {
      const int y = row - grid.margin.row * upsample, x = column - grid.margin.column * upsample;
      const float share = fade(y, specimen.extent.rows) * fade(x, specimen.extent.columns);
      const float light_rad = light_phase(batch.running.setups[0].input.curvature_rad, grid.measured,
                                          float(y) / float(upsample), float(x) / float(upsample));
      const Complex value = share > 0 ? mean + scaled(specimen(y, x) - mean, share) : mean;
      field(row, column) = scaled(value * phasor(light_rad), 1 / float(field.pixels.size()));
    }
  });
  shared_cpu_backend().transform(field, Direction::forward);
  return field;
}

}  // namespace

FramePrediction::FramePrediction(TrialBatch& batch)
    : shape(batch.plan.shape),
      exposures(batch.running.tiles->exposures()),
      sizes_(batch.running.steering[0].control().sizes),
      pupil_({2 * shape.reach() + 1, 2 * shape.reach() + 1}) {
  exposures.resize(shape.exposures);
  spectrum_ = solved_spectrum(batch, upsample_for(shape, exposures));
  const std::vector<float> basis = zernike_basis(shape);
  for (std::size_t i = 0; i < pupil_.pixels.size(); ++i)
    pupil_.pixels[i] = batch.pupil(0).at(&basis[i * PupilModel::terms]);

  const Region site = batch.plan.region;
  const int fade_px = fade_width_px(batch.plan);
  region_ = {site.row + fade_px, site.column + fade_px, site.rows - 2 * fade_px, site.columns - 2 * fade_px};
  region_in_tile_ = {batch.plan.grid.margin.row + fade_px, batch.plan.grid.margin.column + fade_px, region_.rows,
                     region_.columns};
}

Complex FramePrediction::spectrum_at(Index frequency) const {
  const int side = spectrum_.extent.rows;
  if (2 * std::max(std::abs(frequency.row), std::abs(frequency.column)) >= side) return {};
  return spectrum_(place_of(frequency.row, side), place_of(frequency.column, side));
}

Image<float> FramePrediction::frame(const Exposure& exposure, Point drift_px) const {
  const int reach = shape.reach();
  // A move of the image is a tilt of the pupil.
  const auto tilt = [&](double moved_px) {
    const double rad_per_sample = -2 * pi * moved_px / shape.side;
    std::vector<Complex> factors;
    for (int i = -reach; i <= reach; ++i) factors.push_back(phasor(float(rad_per_sample * i)));
    return factors;
  };
  const std::vector<Complex> down = tilt(drift_px.row), across = tilt(drift_px.column);
  const Update update(shape, sizes_, exposure);
  Image<Complex> field({shape.side, shape.side});
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const float row = float(y) - exposure.shift.row, column = float(x) - exposure.shift.column;
      const float open = update.aperture(row, column);
      if (open == 0) continue;
      field(place_of(y, shape.side), place_of(x, shape.side)) =
          update.load(row, column, open, spectrum_at({exposure.centre.row + y, exposure.centre.column + x}),
                      pupil_(y + reach, x + reach) * down[y + reach] * across[x + reach]);
    }
  }
  shared_cpu_backend().transform(field, Direction::inverse);

  Image<float> intensity(region_.extent());
  for (int row = 0; row < region_.rows; ++row) {
    for (int column = 0; column < region_.columns; ++column)
      intensity(row, column) = power(field(region_in_tile_.row + row, region_in_tile_.column + column));
  }
  return intensity;
}

}  // namespace fpmkit
