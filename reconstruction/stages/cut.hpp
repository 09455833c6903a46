#pragma once

#include "reconstruction/stages/device.hpp"

// From raw frames to the codes that the updates read.

namespace fpmkit {

/// False for NaN too.
FPMKIT_INLINE bool between(float value, float too_low, float too_high) { return value > too_low && value < too_high; }

/// Keeps the lowest eighth of a scattered sample, which is all that the dark level's estimate needs.
FPMKIT_INLINE void measure_tails(const TilePixels& pixels, int frame, Extent measured, float saturation,
                                 FrameSurvey& survey) {
  constexpr int samples = 192, kept = 24;
  float lowest[kept];
  FPMKIT_UNROLL
  for (float& value : lowest) value = survey.highest;
  for (int i = 0; i < samples; ++i) {
    const int column = int((i * 40503u & 0xffffu) * measured.columns >> 16);  // steps of the golden ratio
    float value = pixels.at(frame, i * measured.rows / samples, column);
    if (!between(value, -FLT_MAX, smaller(saturation, lowest[kept - 1]))) continue;
    FPMKIT_UNROLL
    for (float& held : lowest) {
      const float passed_on = larger(held, value);
      held = smaller(held, value);
      value = passed_on;
    }
  }
  survey.lower_tail = lowest[3];
  survey.upper_tail = lowest[kept - 1];
}

template <class Device>
void survey_frames(Device& device, const TilePixels* tiles, int tile_count, int frames, Extent measured,
                   float saturation, FrameSurvey* surveys) {
  device.reduce({tile_count * frames, measured.rows, measured.columns}, surveys,
                [=] FPMKIT_SHARED(FrameSurvey & survey, int group, int row, int column) {
                  const float value = tiles[group / frames].at(group % frames, row, column);
                  if (!between(value, -FLT_MAX, saturation)) return;
                  if (value > survey.runner_up) survey.include(value);
                  survey.sum += value;
                  survey.count += 1;
                });
  device.for_each({1, tile_count, frames}, [=] FPMKIT_SHARED(int, int tile, int frame) {
    measure_tails(tiles[tile], frame, measured, saturation, surveys[std::size_t(tile) * frames + frame]);
  });
}

/// A batch's raw pixels.
struct CutView {
  const TileInput* inputs = nullptr;
  int tiles = 0;
  Region measured;  ///< within a tile's grid, in camera pixels
};

/// The values of one wide load or store.
template <class T>
struct alignas(16) Run {
  static constexpr int length = 8;
  T values[length];
};

/// `order` lists the pixel of the tile's grid that belongs at each place of a frame of codes.
template <class Device>
void encode_frames(Device& device, const CutView& cut, const GridPixel* order, const BatchView& batch) {
  constexpr int run = Run<Code>::length, runs_per_row = 128;
  const int runs = int(batch.shape.camera_area()) / run, exposures = batch.shape.exposures;
  device.for_each(
      {cut.tiles * exposures, runs / runs_per_row, runs_per_row}, [=] FPMKIT_SHARED(int group, int row, int column) {
        const TileInput input = cut.inputs[group / exposures];
        const Exposure& exposure = batch.exposures[group];
        const float codes_per_count = 1 / (input.unit * exposure.gain * exposure.gain), too_low = exposure.too_low;
        const int place = row * runs_per_row + column, frame = exposure.frame;
        const Run<GridPixel> pixels = reinterpret_cast<const Run<GridPixel>*>(order)[place];
        float values[run];
        FPMKIT_UNROLL
        for (int i = 0; i < run; ++i) {
          const GridPixel pixel = pixels.values[i];
          const int y = pixel.row - cut.measured.row, x = pixel.column - cut.measured.column;
          const bool measured = unsigned(y) < unsigned(cut.measured.rows) &&
                                unsigned(x) < unsigned(cut.measured.columns) && input.mask.measures(y, x);
          values[i] = measured ? input.pixels.at(frame, y, x) : FLT_MAX;
        }
        Run<Code> made;
        FPMKIT_UNROLL
        for (int i = 0; i < run; ++i) {
          const float code =
              clamped(sqrtf(larger(values[i] - input.zero, 0.f) * codes_per_count) + 0.5f, 1.f, largest_code);
          made.values[i] = between(values[i], too_low, input.too_high) ? Code(code) : 0;
        }
        reinterpret_cast<Run<Code>*>(batch.codes)[std::size_t(group) * runs + place] = made;
      });
}

}  // namespace fpmkit
