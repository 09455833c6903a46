#pragma once

#include "reconstruction/solve/messages.hpp"

namespace fpmkit {

/// The measured part of a run of finished tiles, at the output's sampling.
struct MosaicView {
  Polar* fields = nullptr;
  const Index* starts = nullptr;  ///< each tile's first measured camera pixel
  Extent tiles, measured;
  Index margin;
  int upsample = 1;
  int first_tile = 0;  ///< of the run

  FPMKIT_INLINE Extent samples() const { return {measured.rows * upsample, measured.columns * upsample}; }
  FPMKIT_INLINE Polar& at(int tile, Index sample) const {
    return fields[(std::size_t(tile - first_tile) * samples().rows + sample.row) * samples().columns + sample.column];
  }
  /// Where a sample of the whole camera's upsampled field lies in a tile.
  FPMKIT_INLINE Index within(int tile, int row, int column) const {
    return {row - starts[tile].row * upsample, column - starts[tile].column * upsample};
  }
  /// Rises with the square of the distance from each edge, so that neighbours cross-fade along an S-curve.
  FPMKIT_INLINE float weight(Index sample) const {
    const float y = float(smaller(sample.row, samples().rows - 1 - sample.row)) + 0.5f;
    const float x = float(smaller(sample.column, samples().columns - 1 - sample.column)) + 0.5f;
    return y * y * x * x;
  }
};

}  // namespace fpmkit
