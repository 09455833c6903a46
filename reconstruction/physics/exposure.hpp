#pragma once

#include <cstdint>

#include "reconstruction/core/geometry.hpp"
#include "reconstruction/core/lane_math.hpp"

namespace fpmkit {

/// A measured amplitude in 16 bits, as a multiple of its exposure's gain. Zero marks a pixel that was not measured.
using Code = std::uint16_t;
inline constexpr float largest_code = 65535;

/// One frame as one tile sees it. The model of a pixel is (code * gain)^2 = brightness |field|^2 + floor.
struct Exposure {
  int frame = 0;
  Index centre;          ///< of the frame's disc in the tile's spectrum, to the nearest sample
  Vector2<float> shift;  ///< the rest of that offset, which moves the pupil instead of the spectrum
  float too_low = 0;     ///< a raw pixel up to this value is faulty
  float gain = 0;
  float brightness = 1;
  float share = 1;  ///< of the light in a frame that several LEDs lit, roughly
  /// The summed intensity above the floor, if the brightness is to be learnt; else 0.
  float signal = 0;
  /// Stray light plus a pedestal of a few times the read noise, which keeps noise out of the projection.
  float floor = 0;
  float least_floor = 0, most_floor = 0;
  float noise = 0;   ///< the camera's, as a standard deviation, if the front end has measured it
  float weight = 0;  ///< scales the update; 0 leaves the frame out
  float peak = 0;    ///< the largest power in the disc, as of the last sweep
};

/// How the model fitted one exposure, summed over its pixels. With a the measured amplitude and m the model's, both
/// scaled to an LED of unit brightness:
template <class Lane>
struct FitOf {
  Lane error{};        ///< (a - m)^2
  Lane surplus{};      ///< a^2 - m^2
  Lane excess{};       ///< a / m - 1
  Lane sensitivity{};  ///< 1 / m^2
  Lane peak{};         ///< not a sum: the next value of Exposure::peak

  FPMKIT_INLINE void merge(const FitOf& other) {
    error += other.error;
    surplus += other.surplus;
    excess += other.excess;
    sensitivity += other.sensitivity;
    peak = LaneMath<Lane>::maximum(peak, other.peak);
  }
};
using Fit = FitOf<float>;

/// How the error depends on the aperture's place and radius, which only the samples on its edge can tell. With u the
/// outward direction there, these are the normal equations of a Gauss-Newton step in (row, column, radius).
template <class Lane>
struct RimFitOf {
  Lane pull_row{}, pull_column{}, pull_radius{};     ///< the error along the field, times u and 1
  Lane inner_row{}, inner_column{}, inner_radius{};  ///< the same on the ring just within the edge
  Lane row_row{}, row_column{}, column_column{};     ///< the field's power, times u u
  Lane row_radius{}, column_radius{};                ///< and times u

  /// Calls `visit(mine, theirs)` for each sum.
  template <class Other, class Visit>
  FPMKIT_INLINE void each_with(const Other& other, Visit visit) {
    visit(pull_row, other.pull_row), visit(pull_column, other.pull_column), visit(pull_radius, other.pull_radius);
    visit(inner_row, other.inner_row), visit(inner_column, other.inner_column), visit(inner_radius, other.inner_radius);
    visit(row_row, other.row_row), visit(row_column, other.row_column), visit(column_column, other.column_column);
    visit(row_radius, other.row_radius), visit(column_radius, other.column_radius);
  }
  FPMKIT_INLINE void merge(const RimFitOf& other) {
    each_with(other, [](Lane& mine, const Lane& theirs) { mine += theirs; });
  }
};
using RimFit = RimFitOf<float>;

/// Learns from a sweep. The floor takes a Newton step on the amplitude error. The brightness matches the frame's
/// energy, which unlike a regression is not biased while the model still misses detail.
FPMKIT_INLINE void learn(Exposure& exposure, const Fit& fit, float floor_step, float brightness_step) {
  exposure.peak = fit.peak;
  if (fit.sensitivity <= 0) return;
  const float floor = exposure.floor + floor_step * exposure.brightness * 2 * fit.excess / fit.sensitivity;
  exposure.floor = clamped(floor, exposure.least_floor, exposure.most_floor);
  if (exposure.signal > 0) {
    const float missing = clamped(exposure.brightness * fit.surplus / exposure.signal, -0.5f, 0.5f);
    exposure.brightness = clamped(exposure.brightness * (1 + brightness_step * missing), 0.02f, 50.f);
  }
}

}  // namespace fpmkit
