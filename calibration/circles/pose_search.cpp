#include "calibration/circles/pose_search.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>

#include "calibration/fit/parabola.hpp"
#include "reconstruction/core/least_squares.hpp"

namespace fpmkit {
namespace {

constexpr double most_rotation_rad = 13 * std::numbers::pi / 180, most_height_change = 0.14;
/// The votes that a pose at the edge of the range must gain, so that what no circle shows stays as stated.
constexpr double edge_penalty = 1;

/// Where the frames' circles lie, in spectrum samples.
std::vector<Point> centres_of(const Rig& rig, const BrightField& bright, Orientation orientation, const Pose& pose) {
  const double lift_m = pose.height_change * board_height_m(rig.stated());
  std::vector<Point> centres;
  for (const int frame : bright.frames) {
    const Led& led = rig.stated().leds[frame];
    const Led posed{rotated(orientation(led.position_m), pose.rotation_rad) + pose.shift_m, led.height_m + lift_m};
    centres.push_back(1 / bright.step_na * posed.direction());
  }
  return centres;
}

double metres_per_sample(const Rig& rig, const BrightField& bright, const Pose& pose) {
  return bright.step_na * rig.height_m(pose);
}

/// Tries every whole-sample shift within reach of the pose's own.
BoardGuess best_shift(const Rig& rig, const BrightField& bright, std::span<const Votes> votes, BoardGuess guess,
                      int reach) {
  Image<float> sums({2 * reach + 1, 2 * reach + 1});
  const std::vector<Point> centres = centres_of(rig, bright, guess.orientation, guess.pose);
  for (std::size_t i = 0; i < votes.size(); ++i) {
    const int row = int(std::lround(centres[i].row)) - reach, column = int(std::lround(centres[i].column)) - reach;
    for (int y = 0; y <= 2 * reach; ++y) {
      for (int x = 0; x <= 2 * reach; ++x) sums(y, x) += votes[i].at(row + y, column + x);
    }
  }
  const int best = int(std::ranges::max_element(sums.pixels) - sums.pixels.begin());
  const Index step{best / sums.extent.columns - reach, best % sums.extent.columns - reach};
  guess.pose.shift_m =
      guess.pose.shift_m + metres_per_sample(rig, bright, guess.pose) * Point{double(step.row), double(step.column)};
  guess.support = sums.pixels[best] / std::sqrt(double(votes.size())) -
                  edge_penalty * std::hypot(guess.pose.rotation_rad / most_rotation_rad,
                                            guess.pose.height_change / most_height_change);
  return guess;
}

/// The peak within a sample and a half of a guess.
Point nearby_peak(const Votes& votes, Point guess) {
  // Four samples round a place round off the corners of the interpolation.
  const auto height = [&](Point p) {
    return votes.at(p + Point{0.5, 0.5}) + votes.at(p + Point{0.5, -0.5}) + votes.at(p - Point{0.5, 0.5}) +
           votes.at(p - Point{0.5, -0.5});
  };
  std::pair best(height(guess), guess);
  for (int y = -15; y <= 15; ++y) {
    for (int x = -15; x <= 15; ++x) {
      const Point place = guess + Point{0.1 * y, 0.1 * x};
      if (const float value = height(place); value > best.first) best = {value, place};
    }
  }
  return best.second;
}

/// A robust fit of shift, rotation and scale to each frame's own peak.
void polish(const Rig& rig, const BrightField& bright, std::span<const Votes> votes, BoardGuess& guess) {
  const std::vector<Point> centres = centres_of(rig, bright, guess.orientation, guess.pose);
  std::vector<Point> peaks(votes.size());
  for (std::size_t i = 0; i < votes.size(); ++i) peaks[i] = nearby_peak(votes[i], centres[i]);
  std::vector<double> change(4);
  for (int round = 0; round < 4; ++round) {
    LeastSquares problem(4);
    for (std::size_t i = 0; i < votes.size(); ++i) {
      const Point c = centres[i], wanted = peaks[i] - c;
      const Point reached{change[0] + change[2] * c.column + change[3] * c.row,
                          change[1] - change[2] * c.row + change[3] * c.column};
      const double misfit = distance(wanted, reached),
                   weight = std::max(votes[i].at(peaks[i]), 0.f) / (0.5 + misfit * misfit);
      problem.add(std::array{1.0, 0.0, c.column, c.row}, wanted.row, weight);
      problem.add(std::array{0.0, 1.0, -c.row, c.column}, wanted.column, weight);
    }
    for (int i = 0; i < 4; ++i) problem.add_prior(i, 0, i < 2 ? 0.1 : 100);
    change = problem.solve();
  }
  Pose& pose = guess.pose;
  pose.shift_m = rotated(pose.shift_m, change[2]) + metres_per_sample(rig, bright, pose) * Point{change[0], change[1]};
  pose.rotation_rad += change[2];
  pose.height_change = (1 + pose.height_change) / (1 + change[3]) - 1;
}

}  // namespace

std::vector<BoardGuess> search_boards(const Rig& rig, const BrightField& bright, double aperture_na) {
  const double radius = aperture_na / bright.step_na;
  const std::vector<Votes> votes = vote_for_circles(bright.edges, radius);
  // The lit LEDs' centre misses the axis by half a pitch at most.
  const double pitch = led_spacing_na(rig.stated().leds, find_neighbours(rig.stated().leds)) / bright.step_na;
  const int reach = 2 + int(std::clamp(0.6 * pitch, 0.2 * radius, radius));
  // One step moves a circle at the rim by a sample.
  const int turns = int(std::ceil(most_rotation_rad * radius)), lifts = int(std::ceil(most_height_change * radius));

  std::vector<BoardGuess> guesses(distinct_orientations.size());
  tbb::parallel_for(std::size_t(0), guesses.size(), [&](std::size_t i) {
    std::vector<BoardGuess> tried(std::size_t(2 * turns + 1) * (2 * lifts + 1), {distinct_orientations[i]});
    tbb::parallel_for(0, int(tried.size()), [&](int k) {
      const int turn = k % (2 * turns + 1) - turns, lift = k / (2 * turns + 1) - lifts;
      Pose& pose = tried[k].pose;
      pose = {.rotation_rad = most_rotation_rad * turn / turns, .height_change = most_height_change * lift / lifts};
      pose.shift_m = -1 * rotated(tried[k].orientation(bright.centre_m), pose.rotation_rad);
      tried[k] = best_shift(rig, bright, votes, tried[k], reach);
    });
    guesses[i] = std::ranges::max(tried, {}, &BoardGuess::support);
    polish(rig, bright, votes, guesses[i]);
    guesses[i].pose.numerical_aperture = aperture_na;
  });
  std::ranges::stable_sort(guesses, std::greater(), &BoardGuess::support);
  return guesses;
}

CurvatureSearch search_curvature(const Rig& rig, const BoardGuess& guess) {
  const double plain_per_m = 1 / board_height_m(rig.stated());
  double longest_m = 0;
  for (const Site& site : rig.sites)
    longest_m = std::max(longest_m, distance(rig.place_m(site), rig.place_m(rig.sites[0])));
  // The step that moves the farthest site's circles by half a sample.
  const double step_per_m = 0.5 * rig.step_na() / longest_m;
  // Objectives add curvature of their own, which does not depend on the board.
  const double range_per_m = std::max(4 * plain_per_m, 50.0);
  if (!(step_per_m < range_per_m / 8)) return {};

  const int reach = int(std::ceil(range_per_m / step_per_m));
  std::vector<std::vector<double>> of_sites(rig.sites.size(), std::vector<double>(2 * reach + 1));
  tbb::parallel_for(std::size_t(0), rig.sites.size(), [&](std::size_t site) {
    const BrightField bright = examine_bright_field(rig, rig.sites[site]);
    if (bright.frames.empty()) return;
    const std::vector<Votes> votes = vote_for_circles(bright.edges, guess.pose.numerical_aperture / bright.step_na);
    const std::vector<Point> centres = centres_of(rig, bright, guess.orientation, guess.pose);
    const Point step = step_per_m / bright.step_na * (rig.place_m(rig.sites[site]) - rig.place_m(rig.sites[0]));
    for (int k = -reach; k <= reach; ++k) {
      for (std::size_t i = 0; i < votes.size(); ++i)
        of_sites[site][k + reach] -= votes[i].at(centres[i] - k * step) / double(votes.size());
    }
  });
  std::vector<double> misfits(2 * reach + 1);
  for (const std::vector<double>& of_site : of_sites)
    std::ranges::transform(misfits, of_site, misfits.begin(), std::plus());
  const double best = lowest_point(misfits);
  CurvatureSearch search{Estimate{(best - reach) * step_per_m, step_per_m}};
  for (const std::vector<double>& of_site : of_sites)
    search.site_votes.push_back(std::max(-of_site[std::lround(best)], 1e-3));
  return search;
}

}  // namespace fpmkit
