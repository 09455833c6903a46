#pragma once

#include "reconstruction/stages/device.hpp"

// The work on a batch's active tiles before and after each sweep.

namespace fpmkit {

/// Evenly spaced lines of a spectrum's array that hold all frequencies within some reach.
struct SpectrumLines {
  int first = 0, count = 0, length = 0, pitch = 0;

  SpectrumLines(const TileShape& shape, int reach) {
    const int limit = smaller(reach, shape.spectrum_side / 2 - 1), width = 2 * limit + 1;
    const int corner = shape.spectrum_place({-limit, -limit});
    const bool in_strips = shape.strip < shape.spectrum_side;
    first = in_strips ? corner / shape.strip * shape.strip : corner;
    pitch = in_strips ? shape.spectrum_side * shape.strip : shape.spectrum_side;
    length = in_strips ? width * shape.strip : width;
    count = (shape.spectrum_place({limit, limit}) - first) / pitch + 1;
  }
};

/// Nesterov's extrapolation. `previous` holds the spectra as the sweep before the last left them, and takes the
/// outcome, so that the two arrays change roles and nothing is copied. It covers the first `tiles` of `batch.active`:
/// those past the active ones have just stopped, and are made alike in both arrays.
template <class Device>
void apply_momentum(Device& device, const BatchView& batch, int tiles, int reach, Complex* previous) {
  const SpectrumLines lines(batch.shape, reach);
  const std::size_t area = batch.shape.spectrum_area();
  device.for_each({tiles, lines.count, lines.length}, [=] FPMKIT_SHARED(int group, int line, int place) {
    const int tile = batch.active[group];
    const float momentum = group < batch.active_count ? batch.controls[tile].momentum : 0;
    const std::size_t at = tile * area + unsigned(lines.first + line * lines.pitch + place);
    const Complex value = batch.spectra[at];
    previous[at] = momentum > 0 ? value + scaled(value - previous[at], momentum) : value;
  });
}

/// `basis` holds the Zernike terms over the square that the aperture can reach, and `models` takes a copy of each pupil
/// over that square.
template <class Device>
void render_pupils(Device& device, const BatchView& batch, const float* basis, Complex* models) {
  const int side = batch.shape.side, reach = batch.shape.reach(), width = 2 * reach + 1;
  const float farthest = batch.shape.pupil_radius + 1.25f;
  device.for_each({batch.active_count, width, width}, [=] FPMKIT_SHARED(int group, int row, int column) {
    const int tile = batch.active[group], y = row - reach, x = column - reach;
    const TileControl& control = batch.controls[tile];
    if (!control.smooth_pupil || float(y * y + x * x) > farthest * farthest) return;
    const std::size_t place = row * width + column;
    batch.pupil(tile)[y * side + x] = models[std::size_t(tile) * width * width + place] =
        control.pupil.at(basis + place * PupilModel::terms);
  });
}

template <class Device>
void prepare_updates(Device& device, const BatchView& batch, StepRange resting) {
  device.for_each({1, batch.active_count, batch.steps}, [=] FPMKIT_SHARED(int, int group, int step) {
    const int tile = batch.active[group];
    const std::size_t slot = batch.slot(tile, step);
    StepSizes sizes = batch.controls[tile].sizes;
    if (resting.contains(step)) sizes.pupil_step = 0;
    batch.updates[slot] = Update(batch.shape, sizes, batch.exposures[slot]);
  });
}

template <class Device>
void learn_exposures(Device& device, const BatchView& batch) {
  device.for_each({1, batch.active_count, batch.steps}, [=] FPMKIT_SHARED(int, int group, int step) {
    const int tile = batch.active[group];
    const std::size_t slot = batch.slot(tile, step);
    learn(batch.exposures[slot], batch.fits[slot], batch.controls[tile].floor_step,
          batch.controls[tile].brightness_step);
  });
}

/// Sums each active tile's fits, and projects its pupil's departure from the model on the Zernike terms. The departure
/// is small, so no phase has to be unwrapped.
template <class Device>
void summarise_tiles(Device& device, const BatchView& batch, const float* basis, const Complex* models,
                     TileFit* summaries) {
  const int reach = batch.shape.reach(), width = 2 * reach + 1, area = width * width;
  const float radius = batch.shape.pupil_radius, share = 1 / (pi * larger(radius * radius, 1.f));
  device.reduce(
      {batch.active_count, width, width}, summaries, [=] FPMKIT_SHARED(TileFit & sum, int group, int row, int column) {
        const int tile = batch.active[group], y = row - reach, x = column - reach, place = row * width + column;
        for (int step = place; step < batch.steps; step += area) {
          const Fit& fit = batch.fits[batch.slot(tile, step)];
          sum.error += batch.exposures[batch.slot(tile, step)].weight * fit.error;
          sum.object_peak = larger(sum.object_peak, fit.peak);
        }
        if (float(y * y + x * x) > radius * radius) return;
        const Complex pupil = batch.pupil(tile)[y * batch.shape.side + x];
        const Complex model = models[std::size_t(tile) * area + place];
        const float phase = share * times_conjugate(pupil, model).im;
        sum.pupil_peak = larger(sum.pupil_peak, power(pupil));
        sum.drift.add(basis + std::size_t(place) * PupilModel::terms, phase);
      });
}

template <class Device>
void gather_errors(Device& device, const BatchView& batch, int tiles, float* errors) {
  device.for_each({1, tiles, batch.shape.exposures}, [=] FPMKIT_SHARED(int, int tile, int step) {
    const std::size_t slot = batch.slot(tile, step);
    errors[slot] = batch.fits[slot].error * batch.exposures[slot].brightness;
  });
}

/// Copies out the square that the aperture can reach, with zeros outside the aperture.
template <class Device>
void crop_pupils(Device& device, const BatchView& batch, Complex* cropped) {
  const int reach = batch.shape.reach(), width = 2 * reach + 1;
  device.for_each({batch.active_count, width, width}, [=] FPMKIT_SHARED(int tile, int row, int column) {
    const int y = row - reach, x = column - reach;
    const bool open = float(y * y + x * x) <= batch.shape.pupil_radius * batch.shape.pupil_radius;
    cropped[(std::size_t(tile) * width + row) * width + column] =
        open ? batch.pupil(tile)[y * batch.shape.side + x] : Complex{};
  });
}

}  // namespace fpmkit
