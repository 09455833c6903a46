#pragma once

#include <span>
#include <vector>

#include "reconstruction/plan/plan.hpp"
#include "reconstruction/solve/darkness.hpp"

namespace fpmkit {

/// A tile's place, its pixels, and its surveys in the stack's order.
struct SurveyedTile {
  Point centre_px;
  TilePixels pixels;
  std::span<const FrameSurvey> surveys;
};

/// What a tile's frames say before it is solved.
struct TileSetup {
  Point centre_px;
  TileInput input;
  Darkness darkness;
  PupilModel pupil;             ///< the microscope's, at this place
  std::vector<float> energies;  ///< each exposure's summed intensity; 0 where it is left out
  float weighted_energy = 0;
};

/// Fills in a tile's exposures. The microscope is the plan's, or one that calibration tries in its place.
TileSetup set_up_tile(const Plan& plan, const Microscope& microscope, const SurveyedTile& tile,
                      std::span<Exposure> exposures);

/// Puts an exposure's disc at this place in the spectrum, or as near to it as there is room.
void place_disc(Exposure& exposure, Point centre, const TileShape& shape);

}  // namespace fpmkit
