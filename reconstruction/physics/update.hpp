#pragma once

#include "reconstruction/core/complex.hpp"
#include "reconstruction/physics/exposure.hpp"

// One LED's update: load, inverse transform, project, forward transform, store. Every back end calls these formulas,
// and supplies only the transforms and the data movement between them.

namespace fpmkit {

/// The sizes that all tiles share. A tile's field is the unnormalised inverse transform of its spectrum.
struct TileShape {
  int side = 0;           ///< of the model's grid, and of the pupil's array, whose middle sample is the axis
  int binning = 1;        ///< grid samples per camera pixel, along each axis
  int spectrum_side = 0;  ///< holds a side x side patch round every disc
  /// A spectrum is stored in strips of so many columns, each row-major. A sweeper chooses it.
  int strip = 1;
  int exposures = 0;
  float pupil_radius = 0;  ///< in spectrum samples

  bool operator==(const TileShape&) const = default;
  FPMKIT_INLINE int camera_side() const { return side / binning; }
  FPMKIT_INLINE std::size_t grid_area() const { return std::size_t(side) * side; }
  FPMKIT_INLINE std::size_t camera_area() const { return std::size_t(camera_side()) * camera_side(); }
  FPMKIT_INLINE std::size_t spectrum_area() const {
    return std::size_t(spectrum_side) * round_up(spectrum_side, strip);
  }
  /// No shifted aperture is open farther than this from the axis, along a row or a column.
  FPMKIT_INLINE int reach() const { return int(pupil_radius) + 1; }
  /// Where the axis lies in a pupil's array.
  FPMKIT_INLINE int pupil_axis() const { return side / 2 * (side + 1); }
  /// Where a frequency lies in a spectrum's array.
  FPMKIT_INLINE int spectrum_place(Index frequency) const {
    const unsigned row = spectrum_side / 2 + frequency.row, column = spectrum_side / 2 + frequency.column;
    return int((column / strip * spectrum_side + row) * strip + column % strip);
  }
};

/// The step sizes of one tile in one sweep. With e the error in the spectrum, O the object and P the pupil:
///   O += object_step conj(P) e
///   P += pupil_step conj(O) e / (own_share |O|^2 + patch_share max|O|^2 + least_power)
/// Gerchberg-Saxton has no pupil step, EPRY (Ou et al. 2014) divides by the whole spectrum's peak alone, and the
/// default divides by each frame's own patch, as rPIE does (Maiden et al. 2017).
struct StepSizes {
  float object_step = 1;
  float pupil_step = 0;
  float own_share = 0, patch_share = 0, least_power = 1;
  /// Second derivatives of the pupil's phase, per spectrum sample squared.
  float bend_rows = 0, bend_mixed = 0, bend_columns = 0;
};

/// The constants of one update, worked out before each sweep. Rows and columns below count from the disc's exact
/// centre. Members are grouped by the step that reads them, so that each takes one or two wide loads.
class alignas(16) Update {
 public:
  FPMKIT_INLINE Update(const TileShape& shape, const StepSizes& sizes, const Exposure& exposure)
      : shift_(exposure.shift),
        centre_(exposure.centre),
        ramp_{-sizes.bend_rows * shift_.row - sizes.bend_mixed * shift_.column,
              -sizes.bend_mixed * shift_.row - sizes.bend_columns * shift_.column},
        edge_slope_(-0.5f / shape.pupil_radius),
        edge_offset_(0.5f * shape.pupil_radius + 0.5f),
        object_step_(sizes.object_step * exposure.weight / float(shape.grid_area())),
        pupil_step_(sizes.pupil_step * exposure.weight / float(shape.grid_area())),
        own_share_(sizes.own_share),
        pupil_norm_(sizes.patch_share * exposure.peak + sizes.least_power),
        gain_(exposure.gain / sqrtf(exposure.brightness)),
        floor_(exposure.floor / exposure.brightness),
        rim_(exposure.weight > 0 ? shape.pupil_radius + 0.5f : 0) {}

  FPMKIT_INLINE bool skipped() const { return rim_ == 0; }
  FPMKIT_INLINE bool moves_pupil() const { return pupil_step_ != 0; }
  /// The frequency nearest to the disc's centre.
  FPMKIT_INLINE Index centre() const { return centre_; }
  /// From that sample to the exact centre.
  FPMKIT_INLINE Vector2<float> shift() const { return shift_; }
  /// The aperture is shut from this radius on.
  FPMKIT_INLINE float rim() const { return rim_; }

  /// How far the aperture is open. The edge is one sample wide, so that it moves smoothly with the shift.
  template <class Lane>
  FPMKIT_INLINE Lane aperture(float row, Lane column) const {
    return LaneMath<Lane>::saturate(depth(row, column));
  }

  /// The spectrum of the field at the camera. Shifting a curved pupil by a part of a sample tilts its phase.
  template <class Lane>
  FPMKIT_INLINE ComplexOf<Lane> load(float row, Lane column, Lane open, const ComplexOf<Lane>& object,
                                     const ComplexOf<Lane>& pupil) const {
    const Lane tilt = row * ramp_.row + column * ramp_.column, sine = open * tilt;
    return object * pupil * ComplexOf<Lane>{open - 0.5f * sine * tilt, sine};
  }

  /// The relative change that takes a pixel's field to its measurement, given the field's power there.
  template <class Lane>
  FPMKIT_INLINE Lane project(Lane field_power, Lane code, FitOf<Lane>& fit) const {
    const Lane model = field_power + floor_;
    const Lane inverse = code > 0 ? LaneMath<Lane>::reciprocal_root(model) : Lane{};
    const Lane measured = code * gain_, error = measured - model * inverse, change = error * inverse;
    fit.error += error * error;
    fit.surplus += error * (measured + model * inverse);
    fit.excess += change;
    fit.sensitivity += inverse * inverse;
    return change;
  }

  /// Weighs up the aperture's edge, before `store`. Directions are not normalised: the rim's radius is their length.
  template <class Lane>
  FPMKIT_INLINE void probe(float row, Lane column, Lane open, const ComplexOf<Lane>& change,
                           const ComplexOf<Lane>& object, const ComplexOf<Lane>& pupil, RimFitOf<Lane>& fit) const {
    const ComplexOf<Lane> field = object * pupil;
    // Each ring's weights add up to one across it. The inner ring is two samples wide.
    const Lane inside = LaneMath<Lane>::saturate(0.5f * depth(row, column) - 0.5f);
    const Lane edge = 6 * open * (1 - open), along = change.re * field.re + change.im * field.im;
    const Lane pull = edge * along, inner = 3 * inside * (1 - inside) * along, stiffness = edge * power(field);
    fit.merge({pull * row, pull * column, pull, inner * row, inner * column, inner, stiffness * row * row,
               stiffness * row * column, stiffness * column * column, stiffness * row, stiffness * column});
  }

  /// Shares the transformed change of the field between the object and the pupil.
  template <class Lane>
  FPMKIT_INLINE void store(Lane open, const ComplexOf<Lane>& change, ComplexOf<Lane>& object, ComplexOf<Lane>& pupil,
                           FitOf<Lane>& fit) const {
    const Lane pupil_step = open * pupil_step_ * LaneMath<Lane>::reciprocal(own_share_ * power(object) + pupil_norm_);
    const ComplexOf<Lane> toward_pupil = times_conjugate(change, object);
    object = object + scaled(times_conjugate(change, pupil), open * object_step_);
    pupil = pupil + scaled(toward_pupil, pupil_step);
    fit.peak = LaneMath<Lane>::maximum(fit.peak, open * power(object));
  }

 private:
  /// Near the rim, the distance within it, plus a half.
  template <class Lane>
  FPMKIT_INLINE Lane depth(float row, Lane column) const {
    return row * row * edge_slope_ + (column * column * edge_slope_ + edge_offset_);
  }

  Vector2<float> shift_;
  Index centre_;
  Vector2<float> ramp_;
  float edge_slope_, edge_offset_;
  float object_step_, pupil_step_, own_share_, pupil_norm_;
  float gain_, floor_, rim_;
};

}  // namespace fpmkit
