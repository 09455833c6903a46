#include "calibration/drift/sharpness.hpp"

#include <tbb/parallel_for.h>

#include <array>

#include "reconstruction/core/statistics.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"
#include "reconstruction/fft/stockham.hpp"

namespace fpmkit {
namespace {

/// The shift of a frame whose LED lies on the pupil's rim: along rows, mixed, and along columns.
using Shear = std::array<double, 3>;

constexpr double longest_trial_px = 0.4, shortest_trial_px = 0.01, most_shear_px = 3;
/// The field is judged up to so many times the objective's cut-off. Beyond that it is mostly noise.
constexpr double judged_reach = 3;
/// A field that is in focus gains a smaller share of its gradient by chance, and at a smaller shear. A specimen with
/// few edges gains little however far it is out of focus.
constexpr double least_sharpening = 0.01, least_shear_px = 0.1;

Point sheared(const Shear& shear, Point place) {
  return {shear[0] * place.row + shear[1] * place.column, shear[1] * place.row + shear[2] * place.column};
}

/// Of the field with these shifts taken out of its frames. They leave the gradient's energy as it is.
double mean_gradient(const FramePrediction& prediction, const Shear& shear) {
  const double radius = prediction.shape.pupil_radius, reach = judged_reach * radius;
  const int side = smooth_length(int(2.5 * reach)), tile_px = prediction.shape.camera_side();
  Image<Complex> field({side, side});
  tbb::parallel_for(-int(reach), int(reach) + 1, [&](int y) {
    for (int x = -int(reach); x <= int(reach); ++x) {
      if (y * y + x * x > reach * reach) continue;
      const Point shift_px = sheared(shear, {y / radius, x / radius});
      field(place_of(y, side), place_of(x, side)) =
          prediction.spectrum_at({y, x}) * phasor(float(pi * (y * shift_px.row + x * shift_px.column) / tile_px));
    }
  });
  shared_cpu_backend().transform(field, Direction::inverse);

  const Region valid = prediction.region_in_tile();
  double sum = 0;
  for (int row = valid.row * side / tile_px; row + 1 < valid.end_row() * side / tile_px; ++row) {
    for (int column = valid.column * side / tile_px; column + 1 < valid.end_column() * side / tile_px; ++column) {
      sum += std::sqrt(power(field(row + 1, column + 1) - field(row, column)) +
                       power(field(row + 1, column) - field(row, column + 1)));
    }
  }
  return sum;
}

}  // namespace

std::vector<Point> sharpening_shifts_px(const FramePrediction& prediction) {
  Shear best{};
  const double as_solved = mean_gradient(prediction, best);
  double least = as_solved;
  const auto improves = [&](int term, double change_px) {
    Shear rival = best;
    rival[term] += change_px;
    const double gradient = std::abs(rival[term]) < most_shear_px ? mean_gradient(prediction, rival) : least;
    if (!(gradient < least)) return false;
    best = rival;
    least = gradient;
    return true;
  };
  for (double trial_px = longest_trial_px; trial_px > shortest_trial_px;) {
    bool moved = false;
    for (int term = 0; term < std::ssize(best); ++term) moved |= improves(term, trial_px) || improves(term, -trial_px);
    if (!moved) trial_px /= 2;
  }

  std::vector<Point> shifts_px(prediction.exposures.size());
  if (least > (1 - least_sharpening) * as_solved && std::hypot(best[0], best[1], best[2]) < least_shear_px)
    return shifts_px;
  const Index axial = prediction.exposures.front().centre;
  for (const Exposure& exposure : prediction.exposures) {
    const Point place{double(exposure.centre.row - axial.row), double(exposure.centre.column - axial.column)};
    shifts_px[exposure.frame] = sheared(best, 1 / prediction.shape.pupil_radius * place);
  }
  return shifts_px;
}

}  // namespace fpmkit
