#include "reconstruction/plan/rounds.hpp"

#include <algorithm>
#include <list>

namespace fpmkit {
namespace {

/// Sweepers write back whole vectors, which pass a disc's edge by up to so many samples.
constexpr double overhang_rows = 7, overhang_columns = 15;

bool lie_apart(Point gap, double pupil_radius) {
  const double rows = std::abs(gap.row), columns = std::abs(gap.column), least = 2 * pupil_radius + 3;
  const auto clear = [&](double y, double x) {
    return std::pow(std::max(y, 0.0), 2) + std::pow(std::max(x, 0.0), 2) > least * least;
  };
  return clear(rows - overhang_rows, columns) && clear(rows, columns - 2 * overhang_columns);
}

}  // namespace

void deal_apart(std::span<int> frames, std::span<const Point> centres, float pupil_radius) {
  // A disc that ran farther ahead would find too little of its patch solved.
  const double lead = 0.6 * pupil_radius;
  // Discs lie a little differently in each tile, and move while they are calibrated.
  const double roomy_radius = 1.04 * pupil_radius + 1;
  std::list<int> waiting(frames.begin(), frames.end());
  for (auto dealt = frames.begin(); !waiting.empty();) {
    const auto round = dealt;
    const double farthest = length(centres[waiting.front()]) + lead;
    for (auto next = waiting.begin(); next != waiting.end() && length(centres[*next]) <= farthest;) {
      const bool fits = std::all_of(
          round, dealt, [&](int other) { return lie_apart(centres[*next] - centres[other], roomy_radius); });
      if (fits) *dealt++ = *next;
      next = fits ? waiting.erase(next) : std::next(next);
    }
  }
}

std::vector<StepRange> split_into_rounds(const TileShape& shape, std::span<const Exposure> exposures, StepRange steps) {
  const auto joins = [&](StepRange round, int step) {
    for (std::size_t tile = 0; tile < exposures.size(); tile += shape.exposures) {
      const Index own = exposures[tile + step].centre;
      for (const Exposure& other : exposures.subspan(tile + round.first, round.count)) {
        const Point gap{double(own.row - other.centre.row), double(own.column - other.centre.column)};
        if (!lie_apart(gap, shape.pupil_radius)) return false;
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
