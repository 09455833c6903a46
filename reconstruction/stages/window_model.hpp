#pragma once

#include "reconstruction/stages/window_view.hpp"

// From a window of the joined field to the model of its frames.

namespace fpmkit::window_model {

/// One window at its full resolution.
struct Source {
  int window = 0;
  int upsample = 1, binning = 1;  ///< samples per camera pixel, of the field and of a frame's model
  Index start;                    ///< the first camera pixel
  Region solved;                  ///< the samples that were blended, within the window
  const float *amplitude = nullptr, *phase_rad = nullptr;
  float unit = 1, curvature_rad = 0;
  PixelMask mask;
  const float* pupil_rad = nullptr;  ///< a square of 2 reach + 1
  int pupil_reach = 0;
  float pupil_scale = 0;  ///< its samples per unit of frequency
  Complex* spectrum = nullptr;
  Complex* frames = nullptr;

  FPMKIT_INLINE Extent extent(const WindowShape& shape, int per_px) const {
    return {shape.pixels().rows * per_px, shape.pixels().columns * per_px};
  }

  /// Zero beyond the spectrum.
  FPMKIT_INLINE Complex object(const WindowView& view, Index sample) const {
    const Extent all = extent(view.shape, upsample);
    if (2 * abs(sample.row) >= all.rows || 2 * abs(sample.column) >= all.columns) return {};
    return spectrum[std::size_t(place_of(sample.row, all.rows)) * all.columns + place_of(sample.column, all.columns)];
  }

  FPMKIT_INLINE float pupil_phase_rad(Vector2<float> frequency, Vector2<float> centre) const {
    const int width = 2 * pupil_reach + 1;
    const float last = float(width) - 1.001f;
    const float y = clamped((frequency.row - centre.row) * pupil_scale + float(pupil_reach), 0.f, last);
    const float x = clamped((frequency.column - centre.column) * pupil_scale + float(pupil_reach), 0.f, last);
    const float *const above = &pupil_rad[int(y) * width + int(x)], *const below = above + width;
    const float down = y - float(int(y)), right = x - float(int(x));
    return (1 - down) * (above[0] + right * (above[1] - above[0])) + down * (below[0] + right * (below[1] - below[0]));
  }
};

/// The phase that moves a field's first sample from the first pixel's centre to that of the first of so many even parts
/// of a cell.
FPMKIT_INLINE float centring_rad(const WindowShape& shape, Vector2<float> frequency, int parts) {
  return pi * (frequency.row + frequency.column) * (1 / float(parts) - 1 / float(shape.cell_px));
}

FPMKIT_INLINE int mirrored(int sample, int length) {
  return clamped(sample < 0 ? -1 - sample : smaller(sample, 2 * length - 1 - sample), 0, length - 1);
}

/// Rises along an S-curve over the margin.
FPMKIT_INLINE float taper(int sample, int length, float per_margin) {
  return s_curve(smaller(float(smaller(sample, length - sample)) * per_margin, 1.f));
}

/// The field is mirrored where no tile covers it, lit by the spherical wave, and faded out so that it is periodic.
template <class Device>
void take_spectrum(Device& device, const WindowShape& shape, const Source& source) {
  const Extent extent = source.extent(shape, source.upsample);
  const float scale = 1 / (sqrtf(source.unit) * float(extent.area()));
  const float curvature_rad = source.curvature_rad / float(source.upsample * source.upsample);
  const float per_margin = 1 / float(WindowShape::margin * shape.cell_px * source.upsample);
  device.for_each({1, extent.rows, extent.columns}, [=] FPMKIT_SHARED(int, int row, int column) {
    const Region solved = source.solved;
    const std::size_t from = std::size_t(mirrored(row - solved.row, solved.rows)) * solved.columns +
                             mirrored(column - solved.column, solved.columns);
    const float y = float(row) - float(extent.rows) / 2, x = float(column) - float(extent.columns) / 2;
    const float fade = taper(row, extent.rows, per_margin) * taper(column, extent.columns, per_margin);
    source.spectrum[std::size_t(row) * extent.columns + column] =
        scaled(phasor(source.phase_rad[from] + curvature_rad * (y * y + x * x)), scale * fade * source.amplitude[from]);
  });
  device.transform(source.spectrum, extent, 1, Direction::forward);
}

/// Leaves each frame's whole modelled intensity in its details, averaged over the cells as the measured one is.
template <class Device>
void expose_frames(Device& device, const WindowView& view, const Source& source) {
  const WindowShape shape = view.shape;
  const Extent extent = source.extent(shape, source.binning);
  const int first_frame = source.window * shape.frames, parts = shape.cell_px * source.binning;
  device.for_each({shape.frames, extent.rows, extent.columns}, [=] FPMKIT_SHARED(int frame, int row, int column) {
    const Vector2<float> centre = view.centres[first_frame + frame];
    const Index sample{frequency_at(row, extent.rows) + int(centre.row * float(shape.cells.rows)),
                       frequency_at(column, extent.columns) + int(centre.column * float(shape.cells.columns))};
    const Vector2<float> frequency = view.frequency(sample);
    const float open = view.aperture(frequency, centre);
    Complex value{};
    if (open > 0) {
      const float phase_rad = source.pupil_phase_rad(frequency, centre) + centring_rad(shape, frequency, parts);
      value = source.object(view, sample) * scaled(phasor(phase_rad), open);
    }
    source.frames[(std::size_t(frame) * extent.rows + row) * extent.columns + column] = value;
  });
  device.transform(source.frames, extent, shape.frames, Direction::inverse);

  device.for_each({shape.frames, shape.cells.rows, shape.cells.columns},
                  [=] FPMKIT_SHARED(int frame, int row, int column) {
                    float sum = 0, count = 0;
                    for (int y = row * shape.cell_px; y < (row + 1) * shape.cell_px; ++y) {
                      for (int x = column * shape.cell_px; x < (column + 1) * shape.cell_px; ++x) {
                        if (!source.mask.measures(source.start.row + y, source.start.column + x)) continue;
                        const Complex* line = source.frames + (std::size_t(frame) * extent.rows * extent.columns +
                                                               std::size_t(y * extent.columns + x) * source.binning);
                        for (int i = 0; i < source.binning; ++i, line += extent.columns) {
                          for (int j = 0; j < source.binning; ++j) sum += power(line[j]), count += 1;
                        }
                      }
                    }
                    view.details[view.at(first_frame + frame, row, column)] = sum / larger(count, 1.f);
                  });
}

/// How large a stray field may be. The rim is never known to a sample, and its sharp edge gathers light from beyond any
/// window, so what passes near it is uncertain. Above all that goes for the undiffracted beam, whose fringes run along
/// the rim and would else be taken for stripes of phase.
FPMKIT_INLINE float stray_variance(const WindowView& view, const Source& source, Index sample, Vector2<float> centre) {
  constexpr float rim_width = 0.026f, beam_width = 0.02f, fringe_spread_samples = 0.3f;
  constexpr float specimen_share = 33, beam_share = 100;
  const Vector2<float> frequency = view.frequency(sample);
  const float from_rim = view.depth(frequency, centre) / rim_width;
  if (fabsf(from_rim) > 5) return 0;
  float nearby = 0;
  for (int i = 0; i < 25; ++i)
    nearby += power(source.object(view, {sample.row + i / 5 - 2, sample.column + i % 5 - 2}));
  const float beam_depth = view.depth({}, centre);
  const Vector2<float> spread{fringe_spread_samples * centre.column / float(view.shape.cells.rows),
                              fringe_spread_samples * centre.row / float(view.shape.cells.columns)};
  const float sideways = frequency.row * centre.column - frequency.column * centre.row;
  const float fringes =
      expf(-0.5f * sideways * sideways / (spread.row * spread.row + spread.column * spread.column + 1e-12f));
  return expf(-0.5f * from_rim * from_rim) *
         (specimen_share * nearby / (25 * view.per_cell()) +
          beam_share * fringes / (beam_depth * beam_depth + beam_width * beam_width));
}

/// The inverse of the spectrum of the tiles' error, which has about the same variance in each octave. Phase that is
/// nearly as slow as a window cannot be told from stray fields, and is held.
FPMKIT_INLINE float phase_prior(Vector2<float> frequency) {
  constexpr float unit_variance_at = 0.008f, slowest = 0.15f;
  const float modulus = sqrtf(frequency.row * frequency.row + frequency.column * frequency.column);
  const float fast = modulus / unit_variance_at, slow = slowest / (modulus + 0.001f);
  return fast * fast + slow * slow * slow * slow;
}

/// Keeps the spectrum near the undiffracted beam, with each frame's pupil there, and sets the priors.
template <class Device>
void reduce_to_cells(Device& device, const WindowView& view, const Source& source) {
  const Extent cells = view.shape.cells;
  device.for_each({view.planes(), cells.rows, cells.columns}, [=] FPMKIT_SHARED(int plane, int row, int column) {
    const WindowGroup group = WindowGroup::of_plane(view, source.window * view.planes() + plane);
    const Index sample = view.sample_at(row, column);
    const Vector2<float> frequency = view.frequency(sample);
    float& prior = view.priors[view.at(group.plane, row, column)];
    if (group.frame < 0) {
      view.specimens[view.at(group.window, row, column)] =
          source.object(view, sample) * phasor(centring_rad(view.shape, frequency, 1));
      prior = phase_prior(frequency);
      return;
    }
    const Vector2<float> centre = view.centres[group.frame];
    view.pupils[view.at(group.frame, row, column)] =
        scaled(phasor(source.pupil_phase_rad(frequency, centre)), view.aperture(frequency, centre));
    prior = 1 / (stray_variance(view, source, sample, centre) + 1e-6f);
  });
  device.transform(view.specimens + view.at(source.window, 0, 0), cells, 1, Direction::inverse);
}

}  // namespace fpmkit::window_model
