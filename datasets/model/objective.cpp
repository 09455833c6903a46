#include "datasets/model/objective.hpp"

#include <tbb/parallel_for.h>

#include <numbers>

#include "datasets/plane.hpp"
#include "datasets/random.hpp"
#include "reconstruction/fft/stockham.hpp"
#include "reconstruction/physics/zernike.hpp"

namespace fpmkit {

std::vector<double> random_aberration(double rms_rad, std::uint64_t seed) {
  const Random random = random_for(RandomUse::aberration, seed);
  std::vector<double> zernike_rad(zernike::terms_up_to(4));
  double square_sum = 0;
  for (int term = zernike::terms_up_to(1); term < std::ssize(zernike_rad); ++term) {
    // As in real objectives, higher orders are weaker.
    zernike_rad[term] = random[term].normal() * std::pow(0.4, zernike::order_of(term));
    square_sum += zernike_rad[term] * zernike_rad[term];
  }
  for (double& coefficient : zernike_rad) coefficient *= rms_rad / std::sqrt(square_sum);
  return zernike_rad;
}

Image<Complex> make_pupil(const Optics& optics, std::span<const double> zernike_rad, double defocus_m,
                          const FieldGrid& grid) {
  const double na = optics.numerical_aperture, wavenumber_per_m = 2 * std::numbers::pi / optics.wavelength_m;
  const double first_sample_m = grid.pixel_m * (1.0 / grid.pixel_samples - 1) / 2;
  const double pixel_na = optics.wavelength_m / grid.pixel_m;
  Image<Complex> pupil(grid.image_extent());
  tbb::parallel_for(0, pupil.extent.rows, [&](int row) {
    for (int column = 0; column < pupil.extent.columns; ++column) {
      const Point ray = {pixel_na * frequency_at(row, pupil.extent.rows) / grid.padded.rows,
                         pixel_na * frequency_at(column, pupil.extent.columns) / grid.padded.columns};
      if (dot(ray, ray) > na * na) continue;
      const double path_m = defocus_m * (std::sqrt(1 - dot(ray, ray)) - 1) + first_sample_m * (ray.row + ray.column);
      double phase_rad = wavenumber_per_m * path_m;
      const zernike::Values values = zernike::values_at(1 / na * ray);
      for (std::size_t term = 0; term < zernike_rad.size(); ++term) phase_rad += zernike_rad[term] * values.at(term);
      pupil(row, column) = phasor(float(phase_rad));
    }
  });
  return pupil;
}

Image<Complex> displaced(Image<Complex> pupil, Point shift_px, const FieldGrid& grid) {
  for (int row = 0; row < pupil.extent.rows; ++row) {
    for (int column = 0; column < pupil.extent.columns; ++column) {
      const double turns = shift_px.row * frequency_at(row, pupil.extent.rows) / grid.padded.rows +
                           shift_px.column * frequency_at(column, pupil.extent.columns) / grid.padded.columns;
      pupil(row, column) = pupil(row, column) * phasor(float(-2 * std::numbers::pi * turns));
    }
  }
  return pupil;
}

}  // namespace fpmkit
