#pragma once

#include <functional>
#include <span>
#include <vector>

#include "reconstruction/core/complex.hpp"
#include "reconstruction/core/lane_math.hpp"
#include "reconstruction/plan/tile_grid.hpp"

namespace fpmkit {

/// A piece of the overlap of two tiles, in camera pixels.
struct Seam {
  int first_tile = 0, second_tile = 0;
  Region region;
};

/// Weighted sums of the first tile's phase less the second's.
struct SeamFit {
  Complex phasors{};  ///< exact, but blind to whole turns
  float differences_rad = 0, weights = 0;
  float contrasts = 0;  ///< the amplitudes' difference over their mean

  FPMKIT_INLINE void merge(const SeamFit& other) {
    phasors = phasors + other.phasors;
    differences_rad += other.differences_rad;
    weights += other.weights;
    contrasts += other.contrasts;
  }
  float strength() const { return modulus(phasors); }
  float angle_rad() const { return weights > 0 ? turned_towards(argument(phasors), differences_rad / weights) : 0; }
};

/// A phase to add to a tile, and a factor on its amplitude.
struct PhaseCorrection {
  float piston_rad = 0, twist_rad = 0;
  Vector2<float> slope_rad, bend_rad;
  float gain = 1;

  /// So many camera pixels from the tile's centre.
  FPMKIT_INLINE float at(float y, float x) const {
    return piston_rad + (slope_rad.row + bend_rad.row * y + twist_rad * x) * y +
           (slope_rad.column + bend_rad.column * x) * x;
  }
};

/// Rises with the square of the distance from each edge, so that neighbours cross-fade along an S-curve.
FPMKIT_INLINE float cross_fade_weight(Index sample, Extent extent) {
  const float y = float(smaller(sample.row, extent.rows - 1 - sample.row)) + 0.5f;
  const float x = float(smaller(sample.column, extent.columns - 1 - sample.column)) + 0.5f;
  return y * y * x * x;
}

/// Takes a smooth function of the camera pixel off the phase, to second order within each tile. It is called from many
/// threads.
void subtract_surface(const TileGrid& grid, std::span<PhaseCorrection> corrections,
                      const std::function<double(Point)>& surface_rad);

/// Cuts every overlap of neighbours into a few pieces, so that a difference in tilt shows.
std::vector<Seam> find_seams(const TileGrid& grid);

/// The planes and gains that make all tiles agree best on their seams, each by one least-squares fit.
std::vector<PhaseCorrection> match_phases(const TileGrid& grid, std::span<const Seam> seams,
                                          std::span<const SeamFit> fits);

}  // namespace fpmkit
