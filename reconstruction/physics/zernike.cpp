#include "reconstruction/physics/zernike.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

namespace fpmkit::zernike {

int order_of(int term) {
  int order = 0;
  while (terms_up_to(order) <= term) ++order;
  return order;
}

Values values_at(Point place) {
  const double squared_radius = place.row * place.row + place.column * place.column;
  Values values;
  double cosine = 1, sine = 0;  // of m times the angle, times r^m
  FPMKIT_UNROLL
  for (int m = 0; m <= highest_order; ++m) {
    double radial = 1, lower = 0;  // the radial polynomials over r^m, by Kintner's recurrence
    FPMKIT_UNROLL
    for (int n = m; n <= highest_order; n += 2) {
      const double scaled = std::sqrt((m == 0 ? 1 : 2) * (n + 1)) * radial;
      values[(n * (n + 2) - m) / 2] = scaled * sine;
      values[(n * (n + 2) + m) / 2] = scaled * cosine;
      const double ratio = double(m * m) / std::max(n, 1), share = 1.0 / ((n + 2) * (n + 2) - m * m);
      const double slope = 2 * (n + 1) * (2 * (n + 2) * squared_radius - (ratio + n + 2));
      lower = std::exchange(radial, share * (slope * radial - (n + 2) * (n - ratio) * lower));
    }
    std::tie(cosine, sine) =
        std::pair(cosine * place.column - sine * place.row, cosine * place.row + sine * place.column);
  }
  return values;
}

double defocus_rad_per_m(double numerical_aperture, double wavelength_m) {
  const double sag = 1 - std::sqrt(std::max(0.0, 1 - numerical_aperture * numerical_aperture));
  return -std::numbers::pi / wavelength_m * sag / std::numbers::sqrt3;
}

}  // namespace fpmkit::zernike
