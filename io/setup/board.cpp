#include "io/setup/board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <numeric>

#include "io/limits.hpp"
#include "io/setup/quantity.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

std::vector<int> parse_counts(std::string_view text) {
  std::vector<int> counts;
  for (const auto& [number, unit] : parse_quantities(text)) {
    if (number < 1 || number != std::floor(number) || (!unit.empty() && unit != "x" && unit != "by")) {
      throw Error("give whole numbers of LEDs");
    }
    counts.push_back(int(std::min<double>(number, max_led_count + 1)));
  }
  return counts;
}

Index reversed(Index step) { return {-step.row, -step.column}; }

LightingOrder spiral_order(LightingOrder order, const std::vector<Index>& steps, std::optional<bool> clockwise) {
  if (order.snake || steps.size() > (clockwise ? 1 : 2)) throw Error("give a spiral its first two steps");
  if (!steps.empty()) order.first = steps[0];
  const Index turned{order.first.column, -order.first.row};
  order.second = steps.size() == 2 ? steps[1] : clockwise.value_or(true) ? turned : reversed(turned);
  if (order.second != turned && order.second != reversed(turned)) throw Error("a spiral's second step must turn");
  return order;
}

/// Counts along a square spiral whose first steps are +u and +v: the ring, and the place on it.
std::pair<double, double> along_spiral(double u, double v) {
  const double ring = std::max(std::abs(u), std::abs(v));
  if (u == ring && v > -ring) return {ring, ring + v};
  return {ring, v == ring ? 3 * ring - u : u == -ring ? 5 * ring - v : 7 * ring + u};
}

std::vector<Point> ring_places(const std::vector<int>& rings, const LightingOrder& order) {
  const Point first{double(order.first.row), double(order.first.column)};
  const Point second{double(order.second.row), double(order.second.column)};
  std::vector<Point> places;
  double radius = rings[0] == 1 ? 0 : 1;
  for (const int count : rings) {
    for (int i = 0; i < count; ++i) {
      const double angle_rad = 2 * std::numbers::pi * i / count;
      places.push_back(radius * (std::cos(angle_rad) * first + std::sin(angle_rad) * second));
    }
    ++radius;
  }
  return places;
}

std::vector<Point> grid_places(const Board& board, const LightingOrder& order) {
  const auto along = [](Point p, Index step) { return p.row * step.row + p.column * step.column; };
  const Point corner{(board.extent.rows - 1) / 2.0, (board.extent.columns - 1) / 2.0};
  std::map<std::pair<double, double>, Point> by_turn;
  for (int row = 0; row < board.extent.rows; ++row) {
    for (int column = 0; column < board.extent.columns; ++column) {
      const Point place = Point{double(row), double(column)} - corner;
      if (board.shape == Board::Shape::disc && length(place) > board.extent.rows / 2.0) continue;
      const double u = along(place, order.first), v = along(place, order.second);
      const bool backwards = order.snake && std::lround(v + std::abs(along(corner, order.second))) % 2 == 1;
      // On an even grid a spiral starts half a pitch short of the centre.
      by_turn[order.spiral ? along_spiral(std::ceil(u), std::ceil(v)) : std::pair(v, backwards ? -u : u)] = place;
    }
  }
  std::vector<Point> places;
  places.reserve(by_turn.size());
  for (const auto& [turn, place] : by_turn) places.push_back(place);
  return places;
}

}  // namespace

Board parse_board(std::string_view text) {
  const std::string plain = plain_text(text);
  const std::size_t digits = std::min(plain.find_first_of("-0123456789"), plain.size());
  const std::vector<std::string> words = words_of(plain.substr(0, digits));
  const std::string shape = words.empty() ? "grid" : words.size() == 1 ? words[0] : "";
  if (shape != "grid" && shape != "disc" && shape != "disk" && shape != "rings" && shape != "ring") {
    throw Error("start with grid, disc or rings");
  }
  const std::vector<int> counts = parse_counts(std::string_view(plain).substr(digits));
  Board board{.extent = {counts.front(), counts.back()}};
  if (shape.starts_with("ring")) {
    board = {.shape = Board::Shape::rings, .rings = counts};
  } else if (shape != "grid") {
    board.shape = Board::Shape::disc;
    if (counts.size() != 1) throw Error("give a disc its width in LEDs");
  } else if (counts.size() > 2) {
    throw Error("give a grid its rows and columns");
  }
  if (std::accumulate(board.rings.begin(), board.rings.end(), board.extent.area()) > max_led_count) {
    throw Error(fmt::format("keep within the limit of {} LEDs", max_led_count));
  }
  return board;
}

std::optional<LightingOrder> parse_order(std::string_view text) {
  const std::map<std::string_view, Index> directions{{"right", {0, 1}}, {"left", {0, -1}},  {"down", {1, 0}},
                                                     {"up", {-1, 0}},   {"bottom", {1, 0}}, {"top", {-1, 0}}};
  const std::vector<std::string> words = words_of(text);
  if (words == std::vector<std::string>{"auto"}) return std::nullopt;
  LightingOrder order;
  std::vector<Index> steps;
  std::optional<bool> clockwise;
  bool by_rows = false, by_columns = false, from_corner = false;
  for (const std::string& word : words) {
    if (directions.contains(word)) {
      steps.push_back(directions.at(word));
    } else if (word == "rows" || word == "row" || word == "raster") {
      by_rows = true;
    } else if (word == "columns" || word == "column") {
      by_columns = true;
    } else if (word == "snake" || word == "serpentine") {
      order.snake = true;
    } else if (word == "spiral" || word == "rings") {
      order.spiral = true;
    } else if (word == "clockwise" || word == "anticlockwise" || word == "counterclockwise") {
      clockwise = word == "clockwise";
    } else if (word == "inward" || word == "inwards") {
      order.inward = true;
    } else if (word == "from") {
      from_corner = true;
    } else if (word != "by" && word != "the" && word != "centre" && word != "center") {
      throw Error(fmt::format("\"{}\" is unknown; give auto, rows, columns or spiral, and its details", word));
    }
  }
  if (int(order.spiral) + int(by_columns) + int(by_rows) > 1 ||
      !(order.spiral || by_columns || by_rows || order.snake)) {
    throw Error("give one of auto, rows, columns and spiral");
  }
  if (order.spiral) return spiral_order(order, steps, clockwise);

  const bool is_corner = steps.size() < 2 || (steps.size() == 2 && (steps[0].row == 0) != (steps[1].row == 0));
  if (order.inward || clockwise || !is_corner || from_corner == steps.empty()) {
    throw Error("rows and columns take only snake, and a corner such as from bottom left");
  }
  for (const Index side : steps) (side.row == 0 ? order.first : order.second) = reversed(side);
  if (by_columns) std::swap(order.first, order.second);
  return order;
}

std::vector<Point> board_places(const Board& board, const LightingOrder& order) {
  std::vector<Point> places =
      board.shape == Board::Shape::rings ? ring_places(board.rings, order) : grid_places(board, order);
  if (order.inward) std::ranges::reverse(places);
  return places;
}

}  // namespace fpmkit
