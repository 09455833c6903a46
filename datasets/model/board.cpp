#include "datasets/model/board.hpp"

#include <algorithm>
#include <numbers>
#include <span>

#include "datasets/plane.hpp"
#include "datasets/random.hpp"

namespace fpmkit {
namespace {

std::vector<Point> grid_sites(int side) {
  const double middle = (side - 1) / 2.0;
  std::vector<Point> sites;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) sites.push_back({row - middle, column - middle});
  }
  return sites;
}

std::vector<Point> ring_sites(int rings) {
  std::vector<Point> sites{{0, 0}};
  for (int ring = 1; ring <= rings; ++ring) {
    const int count = 6 * ring;
    for (int i = 0; i < count; ++i) sites.push_back(rotated({0, double(ring)}, 2 * std::numbers::pi * i / count));
  }
  return sites;
}

}  // namespace

std::vector<Led> board_leds(const BoardSettings& board) {
  const std::vector<Point> sites = board.layout == BoardLayout::grid    ? grid_sites(board.leds_per_side)
                                   : board.layout == BoardLayout::rings ? ring_sites(board.rings)
                                                                        : board.places;
  std::vector<Led> leds;
  leds.reserve(sites.size());
  for (const Point site : sites) leds.push_back({board.pitch_m * site, board.height_m});
  return leds;
}

std::vector<int> lit_together(const std::vector<Led>& leds, int led) {
  if (leds.at(led).group < 0) return {led};
  std::vector<int> lit;
  for (int other = 0; other < std::ssize(leds); ++other) {
    if (leds[other].group == leds[led].group) lit.push_back(other);
  }
  return lit;
}

void multiplex(std::vector<Led>& leds, int per_frame, double numerical_aperture) {
  if (per_frame == 1) return;
  std::vector<Led*> dark;
  for (Led& led : leds) {
    if (length(led.direction()) > numerical_aperture) dark.push_back(&led);
  }
  std::ranges::stable_sort(dark, {}, [](const Led* led) { return length(led->direction()); });
  constexpr int frames_per_ring = 3;
  for (int first = 0, group = 0; first < std::ssize(dark); first += frames_per_ring * per_frame) {
    const std::span ring = std::span(dark).subspan(
        first, std::min<std::size_t>(std::size_t(frames_per_ring) * per_frame, dark.size() - first));
    std::ranges::stable_sort(ring, {},
                             [](const Led* led) { return std::atan2(led->position_m.row, led->position_m.column); });
    const int frames = divide_up(int(ring.size()), per_frame);
    for (int i = 0; i < std::ssize(ring); ++i) ring[i]->group = group + i % frames;
    group += frames;
  }
}

std::vector<Led> misplace(std::vector<Led> leds, const Misalignment& misalignment) {
  for (Led& led : leds) {
    led.position_m = rotated(led.position_m, misalignment.rotation_rad) + misalignment.shift_m;
    led.height_m *= 1 + misalignment.height_error;
  }
  return leds;
}

std::vector<double> led_brightness(int led_count, double scatter, std::uint64_t seed) {
  const Random random = random_for(RandomUse::brightness, seed);
  std::vector<double> brightness(led_count);
  for (int led = 0; led < led_count; ++led) brightness[led] = std::exp(scatter * random[led].normal());
  return brightness;
}

}  // namespace fpmkit
