#pragma once

#include "reconstruction/refine/refiner.hpp"
#include "reconstruction/stages/device.hpp"
#include "reconstruction/stages/mosaic.hpp"
#include "reconstruction/stitch/background.hpp"

// Measuring finished tiles, and joining them into one picture.

namespace fpmkit {

/// `largest` bounds every seam's extent. One sample for each camera pixel is plenty.
template <class Device>
void compare_seams(Device& device, const MosaicView& mosaic, const Seam* seams, Grid largest, SeamFit* fits) {
  device.reduce(largest, fits, [=] FPMKIT_SHARED(SeamFit & fit, int group, int row, int column) {
    const Seam& seam = seams[group];
    if (row >= seam.region.rows || column >= seam.region.columns) return;
    const int y = (seam.region.row + row) * mosaic.upsample, x = (seam.region.column + column) * mosaic.upsample;
    const Index a = mosaic.within(seam.first_tile, y, x), b = mosaic.within(seam.second_tile, y, x);
    const Polar first = mosaic.at(seam.first_tile, a), second = mosaic.at(seam.second_tile, b);
    const float weight = first.amplitude * second.amplitude * sqrtf(mosaic.weight(a) * mosaic.weight(b)) /
                         float(mosaic.samples().area());
    const float difference_rad = first.phase_rad - second.phase_rad;
    const float contrast = 2 * (first.amplitude - second.amplitude) / (first.amplitude + second.amplitude + FLT_MIN);
    fit.merge({scaled(phasor(difference_rad), weight), weight * difference_rad, weight, weight * contrast});
  });
}

template <class Device>
void measure_patches(Device& device, const MosaicView& mosaic, Patch* patches, int count) {
  device.for_each({1, divide_up(count, 128), 128}, [=] FPMKIT_SHARED(int, int row, int column) {
    if (row * 128 + column >= count) return;
    Patch& patch = patches[row * 128 + column];
    const Index first =
        mosaic.within(patch.tile, patch.start.row * mosaic.upsample, patch.start.column * mosaic.upsample);
    const Polar origin = mosaic.at(patch.tile, first);
    const int side = Patch::side * mosaic.upsample;
    Polar mean{}, squares{};
    for (int i = 0; i < side * side; ++i) {
      const Polar value = mosaic.at(patch.tile, {first.row + i / side, first.column + i % side});
      const Polar change{value.amplitude - origin.amplitude, value.phase_rad - origin.phase_rad};
      const float share = 1 / float(side * side);
      mean = {mean.amplitude + share * change.amplitude, mean.phase_rad + share * change.phase_rad};
      squares = {squares.amplitude + share * change.amplitude * change.amplitude,
                 squares.phase_rad + share * change.phase_rad * change.phase_rad};
    }
    patch.amplitude = origin.amplitude + mean.amplitude;
    patch.phase_rad = origin.phase_rad + mean.phase_rad;
    const float contrast =
        (squares.amplitude - mean.amplitude * mean.amplitude) / (patch.amplitude * patch.amplitude + FLT_MIN);
    patch.roughness = sqrtf(larger(contrast + squares.phase_rad - mean.phase_rad * mean.phase_rad, 0.f));
  });
}

/// The tiles along one axis that hold a camera pixel.
struct TileSpan {
  int first = 0, end = 0;
};

struct BlendView {
  const PhaseCorrection* corrections = nullptr;
  const TileSpan *row_spans = nullptr, *column_spans = nullptr;
  Region samples;  ///< of the whole camera's upsampled field
  float *amplitude = nullptr, *phase = nullptr;
  int stride = 1;  ///< from one of these samples to the next; the extent counts those that are taken
};

/// Amplitudes are averaged apart from the phases, so that a left-over phase difference cannot darken a seam. Phases are
/// averaged on the turn of the tile that weighs most.
template <class Device>
void blend_tiles(Device& device, const MosaicView& mosaic, const BlendView& blend) {
  const float step_px = 1 / float(mosaic.upsample);
  device.for_each({1, blend.samples.rows, blend.samples.columns}, [=] FPMKIT_SHARED(int, int row, int column) {
    const int y = blend.samples.row + row * blend.stride, x = blend.samples.column + column * blend.stride;
    const TileSpan rows = blend.row_spans[y / mosaic.upsample], columns = blend.column_spans[x / mosaic.upsample];
    Polar mean{};
    float weights = 0, heaviest = 0;
    for (int tile_row = rows.first; tile_row < rows.end; ++tile_row) {
      for (int tile_column = columns.first; tile_column < columns.end; ++tile_column) {
        const int tile = tile_row * mosaic.tiles.columns + tile_column;
        const Index sample = mosaic.within(tile, y, x);
        const Polar value = mosaic.at(tile, sample);
        const float phase_rad =
            value.phase_rad +
            blend.corrections[tile].at(float(sample.row) * step_px - float(mosaic.measured.rows - 1) / 2,
                                       float(sample.column) * step_px - float(mosaic.measured.columns - 1) / 2);
        const float weight = mosaic.weight(sample), share = weight / (weights += weight);
        if (weight > heaviest) mean.phase_rad = turned_towards(mean.phase_rad, phase_rad);
        heaviest = larger(heaviest, weight);
        mean = {mean.amplitude + share * (blend.corrections[tile].gain * value.amplitude - mean.amplitude),
                mean.phase_rad + share * wrapped(phase_rad - mean.phase_rad)};
      }
    }
    const std::size_t at = std::size_t(row) * blend.samples.columns + column;
    blend.amplitude[at] = mean.amplitude;
    blend.phase[at] = mean.phase_rad;
  });
}

template <class Device>
void add_smooth_phase(Device& device, const PhaseCells& cells, int upsample, Region samples, float* phase_rad) {
  const float step_px = 1 / float(upsample);
  device.for_each({1, samples.rows, samples.columns}, [=] FPMKIT_SHARED(int, int row, int column) {
    phase_rad[std::size_t(row) * samples.columns + column] +=
        cells.at(float(samples.row + row) * step_px, float(samples.column + column) * step_px);
  });
}

}  // namespace fpmkit
