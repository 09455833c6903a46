#include "io/setup/order_search.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cfloat>
#include <map>
#include <numeric>
#include <ranges>

#include "io/pixels/derived_frames.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

constexpr int crop_side = 128;
constexpr std::size_t most_frames = 121;  // the brightest; the others are mostly noise
constexpr int clearest_frames = 49;
// LEDs lit by their distance from the centre, which is none of the orders tried, can fit a spiral by 0.75.
constexpr double least_fit = 0.78, least_lead = 0.15, least_deviations = 3;

Region central_crop(Extent frame) {
  const int rows = std::min(frame.rows, crop_side), columns = std::min(frame.columns, crop_side);
  return {(frame.rows - rows) / 2, (frame.columns - columns) / 2, rows, columns};
}

double dot(const std::vector<float>& a, const std::vector<float>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0f);
}

/// The amplitude's gradient, with a mean of 0 and a norm of 1. Only its size counts, since phase contrast changes sign.
std::vector<float> edges_of(Image<float> image) {
  std::ranges::replace_if(image.pixels, [](float value) { return !std::isfinite(value); }, 0.0f);
  const float floor = std::ranges::min(image.pixels);
  for (float& value : image.pixels) value = std::sqrt(value - floor);
  std::vector<float> edges;
  for (int r = 1; r + 1 < image.extent.rows; ++r) {
    for (int c = 1; c + 1 < image.extent.columns; ++c) {
      edges.push_back(std::hypot(image(r + 1, c) - image(r - 1, c), image(r, c + 1) - image(r, c - 1)));
    }
  }
  const auto centre = float(mean(edges));
  for (float& value : edges) value -= centre;
  const auto norm = float(std::sqrt(dot(edges, edges)));
  for (float& value : edges) value = norm > 0 ? value / norm : 0;
  return edges;
}

/// How alike the brightest frames are, pair by pair.
struct Likeness {
  std::vector<int> leds;
  Image<double> between;
  double by_chance = 0;
};

Likeness compare_frames(const std::function<Image<float>(int led)>& read, std::vector<int> leds, Region crop) {
  leds.resize(std::min(leds.size(), most_frames));
  const int count = int(leds.size());
  std::vector<std::vector<float>> edges(count);
  tbb::parallel_for(0, count, [&](int i) { edges[i] = edges_of(read(leds[i])); });
  Likeness likeness{leds, Image<double>({count, count}), std::max(0.1, 8 / std::sqrt(double(crop.extent().area())))};
  tbb::parallel_for(0, count, [&](int a) {
    for (int b = 0; b < a; ++b) likeness.between(a, b) = likeness.between(b, a) = dot(edges[a], edges[b]);
  });
  return likeness;
}

std::vector<Point> places_in(const Board& board, const std::string& order) {
  return board_places(board, parse_order(order).value_or(LightingOrder{}));
}

/// Spearman's correlation between the LEDs' dimness and their distance from the centre.
double falloff(const std::vector<int>& brightest_first, const std::vector<Point>& places) {
  std::vector<double> radii(
      std::from_range, places | std::views::transform([](Point p) { return p.row * p.row + p.column * p.column; }));
  std::vector<double> sorted = radii;
  std::ranges::sort(sorted);
  const double middle = double(places.size() - 1) / 2;
  double product = 0, dimness_squares = 0, radius_squares = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto tied = std::ranges::equal_range(sorted, radii[brightest_first[i]]);
    const double dimness = double(i) - middle;
    const double radius = double(tied.begin() - sorted.begin()) + double(tied.size() - 1) / 2 - middle;
    product += dimness * radius;
    dimness_squares += dimness * dimness;
    radius_squares += radius * radius;
  }
  return radius_squares > 0 ? product / std::sqrt(dimness_squares * radius_squares) : 0;
}

/// The share of frames whose closest likeness is a neighbour's, or that of an LED across the axis.
double share_explained(const Likeness& likeness, const std::vector<Point>& places) {
  const int count = std::min(clearest_frames, int(likeness.leds.size()));
  int telling = 0, explained = 0;
  for (int i = 0; i < count; ++i) {
    const std::span row(&likeness.between(i, 0), count);
    const auto closest = std::ranges::max_element(row);
    if (*closest < likeness.by_chance) continue;
    const Point own = places[likeness.leds[i]], other = places[likeness.leds[closest - row.begin()]];
    ++telling;
    explained += std::min(length(own - other), length(own + other)) < 1.5;
  }
  return telling < 9 ? 0 : double(explained) / telling;
}

/// A snake only mirrors every other line, which changes no LED's angle. But what tells a frame from that of its mirror
/// LED carries over to the next line if the lines run one way, and changes sign if they do not. In standard deviations.
double straightness(const Likeness& likeness, const std::vector<Point>& places, bool by_columns) {
  std::map<std::pair<double, double>, int> at;
  for (int i = 0; i < std::ssize(likeness.leds); ++i) {
    const Point p = places[likeness.leds[i]];
    at[by_columns ? std::pair(p.column, p.row) : std::pair(p.row, p.column)] = i;
  }
  double sum = 0, squares = 0;
  for (const auto& [place, own] : at) {
    const auto [line, along] = place;
    const auto mirror = at.find({line, -along}), next = at.find({line + 1, along}), far = at.find({line + 1, -along});
    if (along <= 0 || line * (line + 1) <= 0 || mirror == at.end() || next == at.end() || far == at.end()) continue;
    const Image<double>& alike = likeness.between;
    const double vote = alike(own, next->second) + alike(mirror->second, far->second) - alike(own, far->second) -
                        alike(mirror->second, next->second);
    sum += vote;
    squares += vote * vote;
  }
  return squares > 0 ? sum / std::sqrt(squares) : 0;
}

}  // namespace

FoundOrder find_order(const Board& board, const Recording& recording, std::span<const int> frame_of_led,
                      const Progress& progress) {
  if (std::min(board.extent.rows, board.extent.columns) == 1) return {"rows", "the LEDs are in one line"};
  const Region crop = central_crop(recording.frames->info().extent);
  const auto read = [&](int led) {
    progress.throw_if_stopped();
    return read_floats(*recording.frames, frame_of_led[led], 0, crop);
  };
  std::vector<double> levels(frame_of_led.size());
  tbb::parallel_for(0, int(levels.size()), [&](int led) {
    const double exposure_s = recording.exposures_s.empty() ? 1 : recording.exposures_s[frame_of_led[led]];
    levels[led] = std::fmax(mean(read(led).pixels) / exposure_s, -FLT_MAX);
  });
  std::vector<int> brightest_first(levels.size());
  std::iota(brightest_first.begin(), brightest_first.end(), 0);
  std::ranges::stable_sort(brightest_first, std::greater(), [&](int led) { return levels[led]; });
  const Likeness likeness = compare_frames(read, brightest_first, crop);

  std::vector<std::string> kinds{"rows", "spiral", "spiral inward"};
  if (board.extent.rows != board.extent.columns)
    kinds.insert(kinds.end(), {"columns", "spiral down right", "spiral down right inward"});
  std::multimap<double, std::string, std::greater<>> ranked;
  for (const std::string& kind : kinds) {
    const std::vector<Point> places = places_in(board, kind);
    const double snaking =
        kind.starts_with("spiral") ? 0 : share_explained(likeness, places_in(board, kind + " snake"));
    ranked.emplace((falloff(brightest_first, places) + std::max(share_explained(likeness, places), snaking)) / 2, kind);
  }
  const auto& [fit, kind] = *ranked.begin();
  const auto& [rival_fit, rival] = *std::next(ranked.begin());
  const std::string evidence = fmt::format("brightness and detail fit {} by {:.0f}%, and {} by {:.0f}%", kind,
                                           100 * fit, rival, 100 * rival_fit);
  if (fit < least_fit || fit - rival_fit < least_lead) return {"", evidence};
  if (kind.starts_with("spiral")) return {kind, evidence};
  const double deviations = straightness(likeness, places_in(board, kind), kind == "columns");
  if (std::abs(deviations) >= least_deviations) return {deviations > 0 ? kind : kind + " snake", evidence};
  return {"", fmt::format("they fit \"{0}\" and \"{0} snake\" alike", kind)};
}

}  // namespace fpmkit
