#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reconstruction/core/geometry.hpp"

namespace fpmkit {

struct Board {
  enum class Shape { grid, disc, rings };
  Shape shape = Shape::grid;
  Extent extent;           ///< of a grid, or of the one that a disc is cut from
  std::vector<int> rings;  ///< the LEDs on each, from the innermost
};

/// Directions are as the camera's frame is displayed: down is the rows' axis, and right the columns'.
struct LightingOrder {
  bool spiral = false, snake = false, inward = false;
  /// A raster runs along the first and moves on along the second. They are a spiral's first two steps, and a ring
  /// starts at the first and turns towards the second.
  Index first{0, 1}, second{1, 0};
};

Board parse_board(std::string_view text);
/// Empty for "auto".
std::optional<LightingOrder> parse_order(std::string_view text);

/// The LEDs' places as they are lit, in pitches from the board's centre.
std::vector<Point> board_places(const Board& board, const LightingOrder& order = {});

}  // namespace fpmkit
