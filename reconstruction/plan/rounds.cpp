#include "reconstruction/plan/rounds.hpp"

#include <algorithm>
#include <list>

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

}  // namespace

void deal_apart(std::span<int> frames, std::span<const Point> centres, float pupil_radius) {
  // A disc that ran farther ahead would find too little of its patch solved.
  const double lead = 0.6 * pupil_radius;
  // Discs lie a little differently in each tile, and move while they are calibrated.
  const double roomy_radius = 1.02 * pupil_radius + 0.5;
  std::list<int> waiting(frames.begin(), frames.end());
  for (auto dealt = frames.begin(); !waiting.empty();) {
    const auto round = dealt;
    const double farthest = length(centres[waiting.front()]) + lead;
    for (auto next = waiting.begin(); next != waiting.end() && length(centres[*next]) <= farthest;) {
      const bool fits = std::all_of(round, dealt, [&](int other) {
        return lie_apart(centres[*next] - centres[other], roomy_radius, dealt_overhang);
      });
      if (fits) *dealt++ = *next;
      next = fits ? waiting.erase(next) : std::next(next);
    }
  }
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
