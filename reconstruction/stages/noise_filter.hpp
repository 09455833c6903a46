#pragma once

#include "reconstruction/stages/device.hpp"

// An empirical Wiener filter for each tile. The noise in a spectrum follows from the residuals of the frames that cover
// it, and the signal from the spectrum itself. Both are taken over coarse cells, so the filter follows direction too.

namespace fpmkit {

struct SpectrumCells {
  static constexpr int width = 8;
  float* values = nullptr;
  int count = 0;  ///< along each axis

  FPMKIT_INLINE float& at(int tile, int row, int column) const {
    return values[(std::size_t(tile) * count + clamped(row, 0, count - 1)) * count + clamped(column, 0, count - 1)];
  }
};

template <class Device>
void measure_cell_power(Device& device, const BatchView& batch, SpectrumCells powers) {
  constexpr int width = SpectrumCells::width;
  device.for_each({batch.active_count, powers.count, powers.count}, [=] FPMKIT_SHARED(int tile, int row, int column) {
    const int middle = batch.shape.spectrum_side / 2;
    float sum = 0;
    for (int y = 0; y < width; ++y) {
      // A strip's width is a multiple of a cell's.
      const Complex* const line =
          batch.spectrum(tile) + batch.shape.spectrum_place({row * width + y - middle, column * width - middle});
      for (int x = 0; x < width; ++x) sum += power(line[x]);
    }
    powers.at(tile, row, column) = sum / (width * width);
  });
}

template <class Device>
void find_cell_gains(Device& device, const BatchView& batch, float measured_pixels, SpectrumCells powers,
                     SpectrumCells gains) {
  constexpr int width = SpectrumCells::width;
  // A frame measures one of a sample's two parts, which doubles the noise. The residual leaves out the noise that the
  // solve has absorbed, and that it amplifies in dim frames; simulations put these at a further factor of three.
  const float noise_per_error = 6 / (measured_pixels * measured_pixels), least = 0.1f;
  device.for_each({batch.active_count, gains.count, gains.count}, [=] FPMKIT_SHARED(int tile, int row, int column) {
    const float offset = float(width - 1 - batch.shape.spectrum_side) / 2,
                reach = batch.shape.pupil_radius + width / 2.f;
    float weights = 0, errors = 0;
    for (std::size_t slot = batch.slot(tile, 0); slot < batch.slot(tile + 1, 0); ++slot) {
      const Exposure& exposure = batch.exposures[slot];
      const float y = float(row * width - exposure.centre.row) + offset,
                  x = float(column * width - exposure.centre.column) + offset;
      const float squared = y * y + x * x;
      if (squared >= reach * reach) continue;
      const float weight = exposure.weight * smaller((reach - sqrtf(squared)) / width, 1.f);
      weights += weight;
      // The front end's filter takes noise out of the residual, but hardly out of the spectrum.
      const float half_noise = exposure.noise / exposure.brightness / 2;
      errors += weight * weight / exposure.share *
                larger(batch.fits[slot].error, half_noise * half_noise * batch.fits[slot].sensitivity);
    }
    float total = 0;
    for (int y = -1; y <= 1; ++y) {
      for (int x = -1; x <= 1; ++x)
        total += powers.at(tile, row + y, column + x) * float((2 - y * y) * (2 - x * x)) / 16;
    }
    const float noise = noise_per_error * errors, signal = total * weights * weights;
    gains.at(tile, row, column) = signal > noise ? larger(1 - noise / signal, least) : least;
  });
}

template <class Device>
void apply_cell_gains(Device& device, const BatchView& batch, SpectrumCells gains) {
  const int side = batch.shape.spectrum_side;
  device.for_each({batch.active_count, side, gains.count}, [=] FPMKIT_SHARED(int tile, int row, int cell) {
    constexpr int width = SpectrumCells::width;
    const float y = (float(row) + 0.5f) / width - 0.5f, above = floorf(y), down = y - above;
    const auto gain = [&](int column) {
      return (1 - down) * gains.at(tile, int(above), column) + down * gains.at(tile, int(above) + 1, column);
    };
    const float left = gain(cell - 1), middle = gain(cell), right = gain(cell + 1);
    Complex* const line = batch.spectrum(tile) + batch.shape.spectrum_place({row - side / 2, cell * width - side / 2});
    for (int i = 0; i < width; ++i) {
      const float x = (float(i) + 0.5f) / width - 0.5f;
      line[i] = scaled(line[i], middle + fabsf(x) * ((x < 0 ? left : right) - middle));
    }
  });
}

template <class Device>
void filter_noise(Device& device, const BatchView& batch, float measured_pixels) {
  const int count = batch.shape.spectrum_side / SpectrumCells::width;
  const std::size_t cells = std::size_t(batch.active_count) * count * count;
  const auto buffer = device.template allocate<float>(2 * cells);
  const SpectrumCells powers{buffer.get(), count}, gains{buffer.get() + cells, count};
  measure_cell_power(device, batch, powers);
  find_cell_gains(device, batch, measured_pixels, powers, gains);
  apply_cell_gains(device, batch, gains);
}

}  // namespace fpmkit
