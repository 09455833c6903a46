#pragma once

#include "reconstruction/solve/messages.hpp"
#include "reconstruction/stitch/seams.hpp"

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
  FPMKIT_INLINE float weight(Index sample) const { return cross_fade_weight(sample, samples()); }
};

}  // namespace fpmkit
