#include "datasets/phantoms/patterns.hpp"

#include <limits>

#include "reconstruction/core/lane_math.hpp"

namespace fpmkit::phantoms {
namespace {

/// A lattice square's own random value, in one step.
Random at_square(Random random, std::int64_t row, std::int64_t column) { return random[row * 0x1'0000'0000 + column]; }

/// Each component lies within ±0.5.
Point random_vector(Random random) { return {random.high_half() - 0.5, random.low_half() - 0.5}; }

double mix(double a, double b, double share) { return a + (b - a) * s_curve(share); }

}  // namespace

Point within_copy(Point place, Point field, double chart_side) {
  const auto fold = [chart_side](double position, double length) {
    const double copies = std::max(1.0, std::floor(length / chart_side)), period = length / copies;
    const double copy = std::clamp(std::floor(position / period + copies / 2), 0.0, copies - 1);
    return position - (copy + 0.5 - copies / 2) * period;
  };
  return {fold(place.row, field.row), fold(place.column, field.column)};
}

// Perlin's gradient noise.
double noise(Random random, Point place, double scale) {
  const Point at = 1 / scale * place + random_vector(random);
  const Point corner = {std::floor(at.row), std::floor(at.column)}, within = at - corner;
  const auto ramp = [&](int down, int right) {
    const Random own = at_square(random, std::int64_t(corner.row) + down, std::int64_t(corner.column) + right);
    return dot(random_vector(own), {within.row - down, within.column - right});
  };
  return 4.5 * mix(mix(ramp(0, 0), ramp(0, 1), within.column), mix(ramp(1, 0), ramp(1, 1), within.column), within.row);
}

double texture(Random random, Point place, double scale, double sample) {
  constexpr int most_octaves = 6;
  double sum = 0, weight = 0.7;
  // Gradient noise has periods of about 1.5 lattice squares.
  for (int octave = 0; octave < most_octaves && 1.5 * scale > 2 * sample; ++octave) {
    place = rotated(place, 0.6);  // hides the lattice's axes
    sum += weight * contrast_kept(1.5 * scale, sample) * noise(random[octave], place, scale);
    scale /= 2;
    weight *= 0.75;
  }
  return sum;
}

Point warped(Random random, Point place, double scale, double reach) {
  return place + reach * Point{noise(random[0], place, scale), noise(random[1], place, scale)};
}

Site nearest_site(Random random, Point place, double spacing) {
  constexpr double jitter = 0.7;  // below 1, so that sites keep apart and the nearest are among the nine searched
  const Point at = 1 / spacing * place;
  const auto home_row = std::int64_t(std::floor(at.row + 0.5)), home_column = std::int64_t(std::floor(at.column + 0.5));
  Site site;
  double nearest = std::numeric_limits<double>::infinity(), next_nearest = nearest;  // squared distances
  for (std::int64_t row = home_row - 1; row <= home_row + 1; ++row) {
    for (std::int64_t column = home_column - 1; column <= home_column + 1; ++column) {
      const Random own = at_square(random, row, column);
      const Point offset = at - (Point{double(row), double(column)} + jitter * random_vector(own));
      const double squared = dot(offset, offset);
      next_nearest = std::min(next_nearest, std::max(nearest, squared));
      if (squared < nearest) {
        nearest = squared;
        site = {own, spacing * offset};
      }
    }
  }
  site.clearance = spacing * (std::sqrt(next_nearest) - std::sqrt(nearest)) / 2;
  return site;
}

}  // namespace fpmkit::phantoms
