#include "io/setup/order_search.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "io/pixels/derived_frames.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

constexpr int crop_side = 128;
constexpr std::size_t most_frames = 121;  // the brightest; the others are mostly noise
constexpr double least_share = 0.75, least_lead = 0.15, least_deviations = 3;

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

Likeness compare_frames(const Frames& frames, std::span<const int> frame_of_led, const Progress& progress) {
  const Region crop = central_crop(frames.info().extent);
  const auto read = [&](int led) {
    progress.throw_if_stopped();
    return read_floats(frames, frame_of_led[led], 0, crop);
  };
  std::vector<int> leds(frame_of_led.size());
  std::iota(leds.begin(), leds.end(), 0);
  if (leds.size() > most_frames) {
    std::vector<double> levels(leds.size());
    tbb::parallel_for(0, int(leds.size()), [&](int led) { levels[led] = std::fmax(mean(read(led).pixels), 0); });
    std::ranges::stable_sort(leds, std::greater(), [&](int led) { return levels[led]; });
    leds.resize(most_frames);
  }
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

/// The share of frames whose closest likeness is a neighbour's, or that of an LED across the axis.
double share_explained(const Likeness& likeness, const std::vector<Point>& places) {
  int telling = 0, explained = 0;
  for (int i = 0; i < std::ssize(likeness.leds); ++i) {
    const std::span row(&likeness.between(i, 0), likeness.leds.size());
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

FoundOrder find_order(const Board& board, const Frames& frames, std::span<const int> frame_of_led,
                      const Progress& progress) {
  if (std::min(board.extent.rows, board.extent.columns) == 1) return {"rows", "the LEDs are in one line"};
  std::vector<std::string> kinds{"rows", "spiral", "spiral inward"};
  if (board.extent.rows != board.extent.columns)
    kinds.insert(kinds.end(), {"columns", "spiral down right", "spiral down right inward"});
  const Likeness likeness = compare_frames(frames, frame_of_led, progress);
  std::multimap<double, std::string, std::greater<>> ranked;
  for (const std::string& kind : kinds) {
    const double snaking =
        kind.starts_with("spiral") ? 0 : share_explained(likeness, places_in(board, kind + " snake"));
    ranked.emplace(std::max(share_explained(likeness, places_in(board, kind)), snaking), kind);
  }
  const auto& [share, kind] = *ranked.begin();
  const auto& [rival_share, rival] = *std::next(ranked.begin());
  const std::string evidence = fmt::format("{:.0f}% of the frames most resemble a neighbour's as {}, and {:.0f}% as {}",
                                           100 * share, kind, 100 * rival_share, rival);
  if (share < least_share || share - rival_share < least_lead) return {"", evidence};
  if (kind.starts_with("spiral")) return {kind, evidence};
  const double deviations = straightness(likeness, places_in(board, kind), kind == "columns");
  if (std::abs(deviations) >= least_deviations) return {deviations > 0 ? kind : kind + " snake", evidence};
  return {"", fmt::format("they fit \"{0}\" and \"{0} snake\" alike", kind)};
}

}  // namespace fpmkit
