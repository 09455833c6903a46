#include "calibration/circles/bright_field.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <ranges>

#include "calibration/fit/parabola.hpp"
#include "reconstruction/core/memory_stack.hpp"

namespace fpmkit {
namespace {

constexpr std::size_t most_frames = 24;
constexpr float lit_share = 0.4f;
constexpr double smallest_radius = 26;

std::vector<int> lit_frames(const Site& site) {
  std::vector<std::pair<float, int>> levels(site.surveys.size());
  float dark = FLT_MAX;
  for (int frame = 0; frame < std::ssize(levels); ++frame) {
    levels[frame] = {mean_level(site.surveys[frame]), frame};
    if (site.surveys[frame].count > 0) dark = std::min(dark, site.surveys[frame].lower_tail);
  }
  std::ranges::sort(levels, std::greater());
  // One LED may be much brighter than the rest.
  const float top = levels[0].first - dark, second = levels[levels.size() > 1 ? 1 : 0].first - dark;
  const float bright = std::max(second, top / 2);
  std::vector<int> lit;
  for (const auto& [level, frame] : levels) {
    if (level - dark > lit_share * bright && bright > 0) lit.push_back(frame);
  }
  return lit;
}

}  // namespace

BrightField examine_bright_field(const Rig& rig, const Site& site) {
  const std::vector<Led>& leds = rig.stated().leds;
  std::vector<int> lit = lit_frames(site);
  std::erase_if(
      lit, [&](int frame) { return leds[frame].group >= 0 || std::ranges::contains(rig.options.leave_out, frame); });
  if (lit.empty()) return {};
  BrightField bright;
  for (const int frame : lit) bright.centre_m = bright.centre_m + 1 / double(lit.size()) * leds[frame].position_m;
  std::vector<double> angles(std::from_range, leds | std::views::transform([&](const Led& led) {
                                                return length(led.direction(bright.centre_m));
                                              }));
  std::ranges::sort(angles);
  bright.radius_na = (angles[lit.size() - 1] + angles[std::min(lit.size(), angles.size() - 1)]) / 2;

  // Where the pupil is small on a site's spectrum, a wider window shows its circles more exactly.
  const Extent field = rig.stated().frame;
  const bool widen = rig.stated_na > 0 && rig.stated_na < smallest_radius * rig.step_na() &&
                     std::min(field.rows, field.columns) >= 3 * rig.side() / 2;
  const int side = widen ? 2 * rig.side() : rig.side();
  const Extent extent{std::min(field.rows, side), std::min(field.columns, side)};
  const Region window{
      std::clamp(int(site.centre_px.row) + 1 - extent.rows / 2, 0, field.rows - extent.rows),
      std::clamp(int(site.centre_px.column) + 1 - extent.columns / 2, 0, field.columns - extent.columns), extent.rows,
      extent.columns};
  bright.step_na = rig.step_na() * rig.side() / side;

  const std::size_t count = std::min(lit.size(), most_frames);
  for (std::size_t i = 0; i < count; ++i) bright.frames.push_back(lit[i * lit.size() / count]);
  std::vector<Image<float>> frames(count);
  tbb::parallel_for(std::size_t(0), count,
                    [&](std::size_t i) { frames[i] = read_image(*rig.source, bright.frames[i], window); });
  bright.edges = spectrum_edges(frames, side);
  return bright;
}

double find_aperture(const BrightField& bright, double guess_na, double share) {
  const double guess = guess_na / bright.step_na;
  const int reach = std::max(2, int(share * guess));
  std::vector<double> misfits(2 * reach + 1);
  tbb::parallel_for(-reach, reach + 1, [&](int step) {
    for (const Votes& votes : vote_for_circles(bright.edges, std::max(guess + step, 2.0))) {
      misfits[step + reach] -= std::ranges::max(votes.map.pixels);
    }
  });
  return std::max(guess - reach + lowest_point(misfits), 2.0) * bright.step_na;
}

}  // namespace fpmkit
