#pragma once

#include <cfloat>

#include "reconstruction/core/frame_source.hpp"
#include "reconstruction/physics/update.hpp"
#include "reconstruction/physics/zernike.hpp"

// What passes between the host's driver and a back end while tiles are solved.

namespace fpmkit {

/// The usable pixels of one frame within one tile.
struct FrameSurvey {
  static constexpr bool comes_in_thousands = true;

  float highest = -FLT_MAX;
  float runner_up = -FLT_MAX;  ///< the next distinct value
  float sum = 0, count = 0;
  /// Two low quantiles, at 2.1 and 1.2 standard deviations below the mean if the frame holds only Gaussian noise.
  float lower_tail = 0, upper_tail = 0;

  FPMKIT_INLINE void include(float value) {
    runner_up = value == highest ? runner_up : larger(runner_up, smaller(value, highest));
    highest = larger(highest, value);
  }

  FPMKIT_INLINE void merge(const FrameSurvey& other) {
    include(other.highest);
    include(other.runner_up);
    sum += other.sum;
    count += other.count;
  }
};

/// Where a tile's raw pixels lie in a device's memory.
struct TilePixels {
  const void* first = nullptr;  ///< the first measured pixel of the first frame
  PixelType type = PixelType::uint16;
  int row_stride = 0;
  std::size_t frame_stride = 0;

  FPMKIT_INLINE float at(int frame, int row, int column) const {
    const std::size_t place = frame * frame_stride + unsigned(row * row_stride + column);
    return type == PixelType::uint16 ? static_cast<const std::uint16_t*>(first)[place]
                                     : static_cast<const float*>(first)[place];
  }
};

/// A tile's pixels, and how they become the solver's intensities: (value - zero) / unit.
struct TileInput {
  TilePixels pixels;
  float zero = 0, unit = 1;
  float too_high = 0;       ///< a raw pixel from this value up is clipped
  int seed_exposures = 1;   ///< the bright-field frames, which give the first guess, are among so many first exposures
  float curvature_rad = 0;  ///< the light's phase is this times (camera pixels from the tile's centre)^2
  PixelMask mask;           ///< counted from the first measured pixel
};

struct alignas(8) Polar {
  float amplitude, phase_rad;
};

struct SweepScope {
  int steps = 0;  ///< how many of the first exposures are visited
  int reach = 0;  ///< no disc among them extends farther from the axis, in spectrum samples
  bool probe_rim = false;
};

struct TileControl {
  bool active = true;
  bool smooth_pupil = true;  ///< whether the sweep starts from `pupil`, or from the pupil as the last sweep left it
  float momentum = 0;        ///< the share of the last sweep's change in the spectrum that is made again
  float floor_step = 0, brightness_step = 0;
  StepSizes sizes;
  PupilModel pupil;
};

/// What one sweep did to one tile.
struct TileFit {
  float error = 0;                        ///< the squared amplitude error, weighted as the exposures are
  float object_peak = 0, pupil_peak = 0;  ///< largest powers
  PupilModel drift;  ///< the pupil's departure from the control's model, as least-squares coefficients

  FPMKIT_INLINE void merge(const TileFit& other) {
    error += other.error;
    object_peak = larger(object_peak, other.object_peak);
    pupil_peak = larger(pupil_peak, other.pupil_peak);
    drift.add(other.drift);
  }
};

}  // namespace fpmkit
