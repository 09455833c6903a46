#pragma once

#include <array>

#include "reconstruction/core/complex.hpp"
#include "reconstruction/core/geometry.hpp"

namespace fpmkit {

/// Terms in OSA/ANSI order, with the angle running from the columns' axis to the rows'.
namespace zernike {
inline constexpr int piston = 0, tilt_rows = 1, tilt_columns = 2;
inline constexpr int oblique_astigmatism = 3, defocus = 4, straight_astigmatism = 5;

constexpr int terms_up_to(int order) { return (order + 1) * (order + 2) / 2; }
int order_of(int term);

inline constexpr int highest_order = 6;
using Values = std::array<double, terms_up_to(highest_order)>;
/// Each term has unit RMS over the pupil, whose rim has radius 1.
Values values_at(Point place);

/// The defocus term, in radians, that one metre of defocus gives.
double defocus_rad_per_m(double numerical_aperture, double wavelength_m);
}  // namespace zernike

/// A smooth pupil: open within its rim, with a sum of Zernike terms as its phase. A free modulus would trade against
/// the object's spectrum and the LEDs' brightness, and give a worse picture.
struct PupilModel {
  static constexpr int terms = zernike::terms_up_to(zernike::highest_order);
  float phase_rad[terms] = {};

  /// Adds a multiple of a list of terms.
  FPMKIT_INLINE void add(const float* __restrict other, float factor) {
    FPMKIT_UNROLL
    for (int term = 0; term < terms; ++term) phase_rad[term] += factor * other[term];
  }
  FPMKIT_INLINE void add(const PupilModel& other, float factor = 1) { add(other.phase_rad, factor); }

  /// `basis` holds each term's value at one place.
  FPMKIT_INLINE Complex at(const float* basis) const {
    float sums[4] = {};  // four running sums, so that a CPU can use vectors
    FPMKIT_UNROLL
    for (int term = 0; term < terms; ++term) sums[term % 4] += phase_rad[term] * basis[term];
    return phasor((sums[0] + sums[2]) + (sums[1] + sums[3]));
  }
};

}  // namespace fpmkit
