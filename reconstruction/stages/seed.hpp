#pragma once

#include "reconstruction/fft/stockham.hpp"
#include "reconstruction/stages/cut.hpp"

namespace fpmkit {

/// The spherical wave's phase over a tile, less the tilt that the disc's offset stands for.
FPMKIT_INLINE float light_phase(float curvature_rad, Extent measured, float row_px, float column_px) {
  const float y = row_px - float(measured.rows - 1) / 2, x = column_px - float(measured.columns - 1) / 2;
  return curvature_rad * (y * y + x * x);
}

/// The first guess: the mean bright-field amplitude, continued into the margin, under the spherical wave.
template <class Device>
void seed_spectra(Device& device, const CutView& cut, const BatchView& batch) {
  const TileShape shape = batch.shape;
  const auto buffer = device.template allocate<Complex>(cut.tiles * shape.grid_area());
  Complex* const fields = buffer.get();

  device.for_each({cut.tiles, shape.side, shape.side}, [=] FPMKIT_SHARED(int tile, int row, int column) {
    const TileInput& input = cut.inputs[tile];
    const int y = clamped(row / shape.binning - cut.measured.row, 0, cut.measured.rows - 1);
    const int x = clamped(column / shape.binning - cut.measured.column, 0, cut.measured.columns - 1);
    float sum = 0, weights = 0;
    for (int step = 0; step < input.seed_exposures; ++step) {
      const Exposure& exposure = batch.exposures[batch.slot(tile, step)];
      const float value = input.pixels.at(exposure.frame, y, x);
      const int offset = exposure.centre.row * exposure.centre.row + exposure.centre.column * exposure.centre.column;
      const bool bright = step == 0 || float(offset) < shape.pupil_radius * shape.pupil_radius;
      if (!bright || !between(value, exposure.too_low, input.too_high)) continue;
      sum +=
          exposure.weight * exposure.share * ((value - input.zero) / input.unit - exposure.floor) / exposure.brightness;
      weights += exposure.weight;
    }
    const float amplitude = weights > 0 ? sqrtf(larger(sum / weights, 0.f)) : 1;
    const float light_rad =
        light_phase(input.curvature_rad, cut.measured.extent(),
                    (float(row) + 0.5f) / float(shape.binning) - 0.5f - float(cut.measured.row),
                    (float(column) + 0.5f) / float(shape.binning) - 0.5f - float(cut.measured.column));
    fields[(std::size_t(tile) * shape.side + row) * shape.side + column] =
        scaled(phasor(light_rad), amplitude / float(shape.grid_area()));
  });
  device.transform(fields, {shape.side, shape.side}, cut.tiles, Direction::forward);

  const int width = 2 * shape.reach() + 1;
  device.zero(batch.spectra, cut.tiles * shape.spectrum_area() * sizeof(Complex));
  device.for_each({cut.tiles, width, width}, [=] FPMKIT_SHARED(int tile, int row, int column) {
    const int y = row - width / 2, x = column - width / 2;
    if (float(y * y + x * x) > shape.pupil_radius * shape.pupil_radius) return;
    batch.spectrum(tile)[shape.spectrum_place({y, x})] =
        fields[(std::size_t(tile) * shape.side + place_of(y, shape.side)) * shape.side + place_of(x, shape.side)];
  });
}

}  // namespace fpmkit
