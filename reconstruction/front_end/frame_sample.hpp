#pragma once

#include <cfloat>
#include <vector>

#include "reconstruction/front_end/defects.hpp"

namespace fpmkit {

/// A few hundred neighbouring pixels, in counts above the dark frame.
struct Cell {
  Point centre_px;
  float mean = 0, variance = 0;
  float low_tail = 0;  ///< a tenth of the pixels lie below it
  /// The mean square of the second difference along both axes, scaled to equal the variance of white noise.
  float roughness = 0;
  bool measured = false;     ///< false where too many pixels are clipped or not finite
  float highest = -FLT_MAX;  ///< of the raw pixels, even if it is not measured
  int highest_count = 0;
};

/// A frame, as seen through up to 8 x 8 cells spread over it.
struct FrameSample {
  Image<Cell> cells;

  /// One value for each measured cell.
  std::vector<float> list(float Cell::* member) const;
  /// 0 if no cell was measured.
  float average(float Cell::* member) const;
};

/// Leaves the defects out. Of a frame's early sample, only the cells that hold one are measured again.
FrameSample sample_frame(const FrameSource& source, int frame, const std::vector<Defect>& defects);

}  // namespace fpmkit
