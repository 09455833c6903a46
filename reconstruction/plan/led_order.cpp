#include "reconstruction/plan/led_order.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

constexpr std::size_t neighbour_count = 4, central_leds = 9;

template <class Key>
std::vector<int> sorted_by(std::span<const Led> leds, Key key) {
  std::vector<decltype(key(Point{}))> keys;
  keys.reserve(leds.size());
  for (const Led& led : leds) keys.push_back(key(led.direction()));
  std::vector<int> order(leds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int led) { return keys[led]; });
  return order;
}

}  // namespace

std::vector<Neighbours> find_neighbours(std::span<const Led> leds) {
  const std::vector<int> by_row = sorted_by(leds, [](Point p) { return std::pair(p.row, p.column); });
  std::vector<Point> directions(std::from_range,
                                by_row | std::views::transform([&](int led) { return leds[led].direction(); }));

  std::vector<Neighbours> neighbours(leds.size());
  for (int i = 0; i < std::ssize(leds); ++i) {
    std::vector<std::pair<double, int>> nearest;
    for (const int way : {-1, 1}) {
      for (int j = i + way; j >= 0 && j < std::ssize(leds); j += way) {
        const double y = directions[j].row - directions[i].row, x = directions[j].column - directions[i].column;
        if (nearest.size() == neighbour_count && y * y >= nearest.back().first) break;
        const std::pair entry(y * y + x * x, j);
        nearest.insert(std::ranges::upper_bound(nearest, entry), entry);
        if (nearest.size() > neighbour_count) nearest.pop_back();
      }
    }
    for (const auto& entry : nearest) neighbours[by_row[i]].push_back(by_row[entry.second]);
  }
  return neighbours;
}

double led_spacing_na(std::span<const Led> leds, std::span<const Neighbours> neighbours) {
  std::vector<double> spacings;
  for (const int led : sorted_by(leds, length)) {
    if (neighbours[led].empty() || spacings.size() == central_leds) break;
    spacings.push_back(distance(leds[led].direction(), leds[neighbours[led].front()].direction()));
  }
  return spacings.empty() ? 0 : median(spacings);
}

std::vector<int> spiral_order(std::span<const Led> leds, std::span<const Neighbours> neighbours) {
  const double ring_width = std::max(0.7 * led_spacing_na(leds, neighbours), 1e-6);
  return sorted_by(leds,
                   [&](Point p) { return std::pair(std::round(length(p) / ring_width), std::atan2(p.row, p.column)); });
}

}  // namespace fpmkit
