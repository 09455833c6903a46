#pragma once

#include "reconstruction/stages/device.hpp"

// The work on a batch's active tiles before and after each sweep.

namespace fpmkit {

/// Nesterov's extrapolation, on the part of each spectrum's array that holds all frequencies within `reach`.
/// `previous` holds the spectra as the sweep before the last left them.
template <class Device>
void apply_momentum(Device& device, const BatchView& batch, int reach, Complex* previous) {
  const int row_length = batch.shape.spectrum_side, limit = smaller(reach, row_length / 2 - 1);
  const int first_row = batch.shape.spectrum_place({-limit, -limit}) / row_length;
  const int rows = batch.shape.spectrum_place({limit, limit}) / row_length + 1 - first_row;
  const std::size_t area = batch.shape.spectrum_area();
  device.for_each({batch.active_count, rows, row_length}, [=] FPMKIT_SHARED(int group, int row, int column) {
    const int tile = batch.active[group];
    const float momentum = batch.controls[tile].momentum;
    const std::size_t at = tile * area + unsigned((first_row + row) * row_length + column);
    const Complex value = batch.spectra[at];
    if (momentum > 0) batch.spectra[at] = value + scaled(value - previous[at], momentum);
    previous[at] = value;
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
