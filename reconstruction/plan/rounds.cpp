#include "reconstruction/plan/rounds.hpp"

#include <algorithm>
#include <cmath>

namespace fpmkit {
namespace {

/// Rounds are dealt for the GPU, which has the most workers to keep busy. Other sweepers cut them shorter.
constexpr Index dealt_overhang{7, 0};

bool lie_apart(Point gap, double pupil_radius, Index overhang) {
  const double rows = std::abs(gap.row), columns = std::abs(gap.column), least = 2 * pupil_radius + 3;
  const auto clear = [&](double y, double x) {
    return std::pow(std::max(y, 0.0), 2) + std::pow(std::max(x, 0.0), 2) > least * least;
  };
  return clear(rows - overhang.row, columns) && clear(rows, columns - overhang.column);
}

/// A disc that went before this share of its overlap with the discs nearer the axis was solved would find too little
/// to build on in the first sweep.
constexpr double least_solved_share = 0.3;
/// Dealing takes the square of the count, so a large board is dealt in parts.
constexpr int most_dealt_at_once = 512;

struct Disc {
  int frame = 0, place = 0;  ///< in the spiral
  Point centre;
  double lack = 0;  ///< of solved overlap
  int rivals = 0;   ///< the waiting discs that cannot share its round
};

class Dealer {
 public:
  Dealer(std::span<const Point> centres, float pupil_radius) : centres_(centres), radius_(pupil_radius) {}

  /// Reorders the frames from this one on. Those before it count as solved.
  void deal(std::span<int> frames, int first) const {
    std::vector<Disc> waiting;
    for (int place = first; place < std::ssize(frames); ++place) {
      Disc disc{frames[place], place, centres_[frames[place]]};
      for (int earlier = std::max(first - most_dealt_at_once, 0); earlier < place; ++earlier)
        disc.lack += (least_solved_share - (earlier < first ? 1 : 0)) * overlap(disc.centre, centres_[frames[earlier]]);
      for (Disc& other : waiting) {
        if (!apart(disc, other)) ++disc.rivals, ++other.rivals;
      }
      waiting.push_back(disc);
    }
    while (!waiting.empty()) {
      for (const Disc& disc : take_round(waiting)) {
        frames[first++] = disc.frame;
        for (Disc& other : waiting) {
          if (apart(disc, other)) continue;
          --other.rivals;
          if (disc.place < other.place) other.lack -= overlap(disc.centre, other.centre);
        }
      }
    }
  }

 private:
  /// The most crowded places need the most rounds, so they are served first.
  std::vector<Disc> take_round(std::vector<Disc>& waiting) const {
    const int innermost = std::ranges::min(waiting, {}, &Disc::place).place;
    std::ranges::sort(waiting, {}, [](const Disc& disc) { return std::pair(-disc.rivals, disc.place); });
    std::vector<Disc> round, left;
    for (const Disc& disc : waiting) {
      const bool joins = (disc.lack <= 0 || disc.place == innermost) &&
                         std::ranges::all_of(round, [&](const Disc& other) { return apart(disc, other); });
      (joins ? round : left).push_back(disc);
    }
    waiting = std::move(left);
    return round;
  }

  /// Roughly, the share of a disc that another covers.
  double overlap(Point one, Point other) const {
    const Point gap = one - other;
    return std::pow(std::max(1 - std::sqrt(gap.row * gap.row + gap.column * gap.column) / (2 * radius_), 0.0), 2);
  }

  /// Discs lie a little differently in each tile, and move while they are calibrated.
  bool apart(const Disc& one, const Disc& other) const {
    return lie_apart(one.centre - other.centre, 1.02 * radius_ + 0.5, dealt_overhang);
  }

  std::span<const Point> centres_;
  double radius_;
};

}  // namespace

void deal_apart(std::span<int> frames, int first, std::span<const Point> centres, float pupil_radius) {
  const Dealer dealer(centres, pupil_radius);
  for (; first < std::ssize(frames); first += most_dealt_at_once)
    dealer.deal(frames.first(std::min<std::size_t>(first + most_dealt_at_once, frames.size())), first);
}

std::vector<StepRange> split_into_rounds(const TileShape& shape, std::span<const Exposure> exposures, StepRange steps,
                                         Index overhang) {
  const auto joins = [&](StepRange round, int step) {
    for (std::size_t tile = 0; tile < exposures.size(); tile += shape.exposures) {
      const Index own = exposures[tile + step].centre;
      for (const Exposure& other : exposures.subspan(tile + round.first, round.count)) {
        const Point gap{double(own.row - other.centre.row), double(own.column - other.centre.column)};
        if (!lie_apart(gap, shape.pupil_radius, overhang)) return false;
      }
    }
    return true;
  };
  std::vector<StepRange> rounds;
  for (int step = steps.first; step < steps.end(); ++step) {
    if (rounds.empty() || !joins(rounds.back(), step)) rounds.push_back({step, 0});
    ++rounds.back().count;
  }
  return rounds;
}

}  // namespace fpmkit
