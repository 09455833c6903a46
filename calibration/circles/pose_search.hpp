#pragma once

#include <array>

#include "calibration/circles/bright_field.hpp"

namespace fpmkit {

/// A board as one site sees it: its shift is taken from the site, not from the axis.
struct BoardGuess {
  Orientation orientation;
  Pose pose;
  double support = 0;  ///< the votes for its circles, in standard deviations
};

/// Negating every LED gives the same frames, so four of the eight are enough.
inline constexpr std::array<Orientation, 4> distinct_orientations{
    {{}, {.columns_reversed = true}, {.transposed = true}, {.transposed = true, .columns_reversed = true}}};

/// The best pose for each of those, best first.
std::vector<BoardGuess> search_boards(const Rig& rig, const BrightField& bright, double aperture_na);

struct Estimate {
  double value = 0, uncertainty = 0;
};

struct CurvatureSearch {
  std::optional<Estimate> curvature;  ///< per metre; positive for diverging light
  std::vector<double> site_votes;     ///< for a circle at each site, on average
};

/// How fast the light's direction turns across the field, from where the circles lie at each site. Empty if the sites
/// lie too close together to tell.
CurvatureSearch search_curvature(const Rig& rig, const BoardGuess& guess);

}  // namespace fpmkit
