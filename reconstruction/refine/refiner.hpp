#pragma once

#include <span>
#include <vector>

#include "reconstruction/core/frame_source.hpp"
#include "reconstruction/core/lane_math.hpp"
#include "reconstruction/plan/plan.hpp"
#include "reconstruction/stitch/seams.hpp"

// What passes between the host's driver and a back end while the smooth phase is refined. Lengths are in cells, which
// are squares of a few camera pixels, and frequencies in cycles per cell.

namespace fpmkit {

/// The sizes that all windows share.
struct WindowShape {
  /// The field fades out over so many cells at a window's edge, where the frames are not used.
  static constexpr int margin = 12;
  Extent cells;
  Region measured;  ///< the cells whose frames count
  int cell_px = 1;
  int frames = 0;
  float pupil_radius = 0;

  FPMKIT_INLINE Extent pixels() const { return {cells.rows * cell_px, cells.columns * cell_px}; }
};

/// Rises from 0 to 1 over the three cells within each edge.
FPMKIT_INLINE float edge_ramp(Index cell, Extent extent) {
  const int y = smaller(cell.row, extent.rows - 1 - cell.row),
            x = smaller(cell.column, extent.columns - 1 - cell.column);
  return smaller((float(y) + 0.5f) / 3, 1.f) * smaller((float(x) + 0.5f) / 3, 1.f);
}

/// An output that is sampled finer than the LEDs ask for holds nothing more.
inline int refining_upsample(const Plan& plan) {
  int upsample = smaller(plan.upsample, plan.sampling.upsample);
  while (plan.upsample % upsample != 0) ++upsample;
  return upsample;
}

/// A part of the joined field, and the frames that tell most about its smooth phase.
struct Window {
  Index start;                          ///< its first camera pixel, which may lie outside the frames
  Region solved;                        ///< those of its camera pixels that tiles cover
  float unit = 1;                       ///< of intensity, in counts
  float curvature_rad = 0;              ///< as in TileInput
  std::vector<float> pupil_rad;         ///< at the samples of `zernike_basis`
  std::vector<Vector2<float>> centres;  ///< of each frame's disc
  std::vector<float> intensities;       ///< each frame's mean over each cell; NaN where that is unknown
};

/// Fits a smooth phase to each of a batch of windows.
class Refiner {
 public:
  virtual ~Refiner() = default;
  /// Blends so many rows of the next window's solved pixels, from tiles that the workspace holds.
  virtual void blend(std::span<const PhaseCorrection> corrections, const Window& window, int first_row, int rows) = 0;
  /// Adds the window to the batch, once all its rows are blended.
  virtual void add(const Window& window) = 0;
  /// The phase to add in each cell of each window. Empties the batch.
  virtual std::vector<float> solve() = 0;
};

/// A smooth phase, known at the centres of cells.
struct PhaseCells {
  const float* values_rad = nullptr;
  Extent cells;
  Index start;  ///< the first cell's first camera pixel
  int cell_px = 1;

  /// At a camera pixel, by Catmull-Rom splines: straight lines would leave creases.
  FPMKIT_INLINE float at(float row_px, float column_px) const {
    const float y = (row_px - float(start.row) + 0.5f) / float(cell_px) + 0.5f;
    const float x = (column_px - float(start.column) + 0.5f) / float(cell_px) + 0.5f;
    const int below = int(y), right = int(x);
    float across[4], down[4], sum = 0;
    spline_weights(y - float(below), down);
    spline_weights(x - float(right), across);
    FPMKIT_UNROLL
    for (int i = 0; i < 4; ++i) {
      const float* const line = values_rad + std::size_t(clamped(below - 2 + i, 0, cells.rows - 1)) * cells.columns;
      FPMKIT_UNROLL
      for (int j = 0; j < 4; ++j) sum += down[i] * across[j] * line[clamped(right - 2 + j, 0, cells.columns - 1)];
    }
    return sum;
  }

 private:
  static FPMKIT_INLINE void spline_weights(float t, float* weights) {
    const float s = 1 - t;
    weights[0] = -0.5f * t * s * s;
    weights[1] = 1 + t * t * (1.5f * t - 2.5f);
    weights[2] = 1 + s * s * (1.5f * s - 2.5f);
    weights[3] = -0.5f * s * t * t;
  }
};

}  // namespace fpmkit
