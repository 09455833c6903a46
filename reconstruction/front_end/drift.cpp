#include "reconstruction/front_end/drift.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "reconstruction/core/error.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"
#include "reconstruction/front_end/dark_frame.hpp"
#include "reconstruction/front_end/denoiser.hpp"
#include "reconstruction/front_end/optical_flow.hpp"

namespace fpmkit {
namespace {

constexpr int widest_view = 512;
/// Below this, interpolating would cost more than the drift does.
constexpr double least_drift_px = 0.1;

/// Of LEDs that were lit equally often, the one nearest the axis has the most light.
std::vector<int> most_repeated(const std::vector<Led>& leds) {
  std::map<std::tuple<double, double, double, int>, std::vector<int>> frames_of;
  for (int frame = 0; frame < std::ssize(leds); ++frame) {
    const Point place_m = leds[frame].position_m;
    // A shared frame is no repeat of any other.
    frames_of[{length(place_m), place_m.row, place_m.column, leds[frame].group}].push_back(frame);
  }
  return std::ranges::max_element(frames_of, {}, [](const auto& entry) { return entry.second.size(); })->second;
}

/// The middle of a frame, without the sensor's own pattern, which stays where it is.
Image<float> view_of(const FrameSource& source, int frame, const std::vector<Defect>& defects) {
  const Extent extent = source.info().microscope.frame;
  const int rows = smaller(extent.rows, widest_view), columns = smaller(extent.columns, widest_view);
  const Region region{(extent.rows - rows) / 2, (extent.columns - columns) / 2, rows, columns};
  Image<float> view = read_above_dark(source, frame, region);
  for (const Defect& defect : defects_within(defects, region)) {
    view(defect.pixel.row - region.row, defect.pixel.column - region.column) = NAN;
  }
  return with_gaps_filled(std::move(view), cpu_operators());
}

/// One general filter that does the work of two.
Filter in_turn(const Filter& first, const Filter& second) {
  const int side = first.side + second.side - 1;
  Image<float> weights({side, side});
  for (int i = 0; i < first.side * first.side; ++i) {
    for (int j = 0; j < second.side * second.side; ++j) {
      weights(i / first.side + j / second.side, i % first.side + j % second.side) +=
          first.weights[i] * second.weights[j];
    }
  }
  return general_filter(weights);
}

}  // namespace

std::vector<Point> find_drift_px(const FrameSource& source, const std::vector<Defect>& defects,
                                 const std::stop_token& stop) {
  const std::vector<int> repeats = most_repeated(source.info().microscope.leds);
  if (repeats.size() < 2) return {};
  const Image<float> first = view_of(source, repeats.front(), defects);
  std::vector<std::optional<Point>> shifts_px(repeats.size());
  tbb::parallel_for(1, int(repeats.size()), [&](int i) {
    if (stop.stop_requested()) throw Cancelled();
    shifts_px[i] = find_translation_px(first, view_of(source, repeats[i], defects), cpu_operators());
  });
  const auto moved = [](const std::optional<Point>& shift) { return shift && length(*shift) >= least_drift_px; };
  if (std::ranges::none_of(shifts_px, moved)) return {};

  // Steady between two repeats, and still before the first and after the last.
  std::vector<Point> drift_px(source.info().frame_count());
  int last = repeats.front();
  for (std::size_t i = 1; i < repeats.size(); ++i) {
    const std::optional<Point> to = shifts_px[i];
    if (!to) continue;
    const Point from = drift_px[last];
    for (int frame = last + 1; frame <= repeats[i]; ++frame) {
      const double share = double(frame - last) / (repeats[i] - last);
      drift_px[frame] = {std::lerp(from.row, to->row, share), std::lerp(from.column, to->column, share)};
    }
    last = repeats[i];
  }
  std::fill(drift_px.begin() + last + 1, drift_px.end(), drift_px[last]);
  return drift_px;
}

Recipe without_drift(Recipe recipe, std::vector<Point> drift_px, const Optics& optics) {
  const SpeckleModel model(optics);
  tbb::parallel_for(std::size_t(0), drift_px.size(), [&](std::size_t frame) {
    FrameFilter& own = recipe.filters[frame];
    own.shift = {int(std::lround(drift_px[frame].row)), int(std::lround(drift_px[frame].column))};
    const Point fraction_px{drift_px[frame].row - own.shift.row, drift_px[frame].column - own.shift.column};
    if (fraction_px == Point{}) return;
    own = {.filter = in_turn(own.filter, model.wiener_filter(0, fraction_px)), .shift = own.shift};
  });
  recipe.drift_px = std::move(drift_px);
  return recipe;
}

double largest_drift_px(const Recipe& recipe) {
  return recipe.drift_px.empty() ? 0 : length(std::ranges::max(recipe.drift_px, {}, length));
}

}  // namespace fpmkit
