#include "calibration/rig/sites.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <ranges>

#include "reconstruction/core/memory_stack.hpp"

namespace fpmkit {
namespace {

constexpr int cells_per_side = 3, frames_looked_at = 3;
/// Sites with less detail than this share of the best one's are left out.
constexpr double least_detail = 0.4;

struct Candidate {
  Region region;
  int cell = 0;
  double detail = 0;
};

/// Absolute steps, so that a hot pixel counts for little.
double detail_in(const Image<float>& frame, Region region) {
  double sum = 0;
  for (int row = region.row + 2; row < region.end_row(); row += 4) {
    for (int column = region.column + 2; column < region.end_column(); column += 2) {
      const float here = frame(row, column),
                  step = std::abs(here - frame(row - 2, column)) + std::abs(here - frame(row, column - 2));
      if (std::isfinite(step)) sum += step;
    }
  }
  return sum;
}

}  // namespace

std::vector<Region> choose_sites(const FrameSource& source, Extent measured) {
  const Microscope& microscope = source.info().microscope;
  const Extent field = microscope.frame, count{field.rows / measured.rows, field.columns / measured.columns};
  const auto start = [](int i, int tiles, int length, int side) {
    return int((2.0 * i + 1) * length / (2 * tiles) - side / 2.0);
  };
  const auto cell = [](int i, int tiles) { return (2 * i + 1) * cells_per_side / (2 * tiles); };
  std::vector<Candidate> candidates;
  for (int y = 0; y < count.rows; ++y) {
    for (int x = 0; x < count.columns; ++x) {
      candidates.push_back({{start(y, count.rows, field.rows, measured.rows),
                             start(x, count.columns, field.columns, measured.columns), measured.rows, measured.columns},
                            cell(y, count.rows) * cells_per_side + cell(x, count.columns)});
    }
  }
  if (candidates.size() == 1) return {candidates[0].region};

  std::vector<std::pair<double, int>> by_angle(microscope.leds.size());
  for (int frame = 0; frame < std::ssize(by_angle); ++frame)
    by_angle[frame] = {length(microscope.leds[frame].direction()), frame};
  std::ranges::sort(by_angle);
  std::vector<std::vector<double>> details(std::min<std::size_t>(frames_looked_at, by_angle.size()));
  tbb::parallel_for(std::size_t(0), details.size(), [&](std::size_t i) {
    const Image<float> frame = read_image(source, by_angle[i].second, whole(field));
    for (const Candidate& candidate : candidates) details[i].push_back(detail_in(frame, candidate.region));
  });
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    for (const std::vector<double>& of_frame : details) candidates[i].detail += of_frame[i];
  }

  std::ranges::stable_sort(candidates, std::greater(), &Candidate::detail);
  std::vector<Candidate> chosen;
  for (const Candidate& candidate : candidates) {
    const bool taken = std::ranges::contains(chosen, candidate.cell, &Candidate::cell);
    if (!taken && candidate.detail >= least_detail * candidates[0].detail) chosen.push_back(candidate);
  }
  // The first site anchors the search, and is best placed near the axis.
  std::ranges::stable_sort(chosen, std::greater(), [](const Candidate& candidate) {
    return candidate.detail * (candidate.cell == cells_per_side * cells_per_side / 2 ? 1.5 : 1);
  });
  return {std::from_range, chosen | std::views::transform(&Candidate::region)};
}

}  // namespace fpmkit
