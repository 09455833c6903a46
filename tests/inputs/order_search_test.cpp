#include "datasets/simulator.hpp"
#include "io/setup/board.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"
#include "tests/inputs/inputs.hpp"

namespace fpmkit {
namespace {

constexpr int side = 9;

/// The frames of a board of 9 x 9, taken in this order of its places.
std::shared_ptr<const Frames> lit_in_turn(const std::vector<Point>& places) {
  static const MemoryStack by_rows = [] {
    SimulationSettings settings;
    settings.phantom = Phantom::cells;
    settings.frame = {64, 64};
    settings.board.leds_per_side = side;
    return MemoryStack::copy_of(Simulation(settings, shared_cpu_backend()));
  }();
  return frames_read_by({int(places.size()), {64, 64}, 1, PixelType::float32}, [=](int frame, int, Region region,
                                                                                   std::span<std::byte> pixels) {
    by_rows.read(int(places[frame].row * side + places[frame].column) + side * side / 2, region, pixels);
  });
}

std::vector<Point> places(const char* board, const char* order) {
  return board_places(parse_board(board), parse_order(order).value_or(LightingOrder{}));
}

/// The order, or the key that is asked for.
std::string found(const char* board, const std::vector<Point>& lit) try {
  return open_input({.arrays = {lit_in_turn(lit)}, .setup = scope({{"board", board}, {"order", "auto"}})})
      .setup.at("order");
} catch (const IncompleteSetup& error) {
  return "give " + error.missing_keys.at(0);
}

TEST(OrderSearch, FindsEachKindUpToFlipsAndTransposes) {
  for (const auto& [board, order, kind] :
       std::vector<std::array<const char*, 3>>{{"9", "rows", "rows"},
                                               {"9", "columns from bottom right", "rows"},
                                               {"9", "rows snake from top right", "rows snake"},
                                               {"9", "spiral up left", "spiral"},
                                               {"9", "spiral inward", "spiral inward"},
                                               {"disc 9", "columns", "rows"},
                                               {"disc 9", "columns snake", "rows snake"},
                                               {"7x9", "columns snake", "columns snake"},
                                               {"9x7", "rows", "rows"}}) {
    EXPECT_EQ(found(board, places(board, order)), kind) << board << ", " << order;
  }
}

TEST(OrderSearch, RefusesToGuess) {
  EXPECT_EQ(found("3", places("3", "rows")), "give order");
  EXPECT_EQ(found("9", std::vector<Point>(81)), "give order");
  std::vector<Point> lit = places("9", "rows");
  std::ranges::stable_sort(lit, {}, [](Point place) { return length(place); });
  EXPECT_EQ(found("9", lit), "give order");
  for (std::mt19937 random(1); const char* board : {"9", "9", "9"}) {
    std::ranges::shuffle(lit, random);
    EXPECT_EQ(found(board, lit), "give order");
  }
}

}  // namespace
}  // namespace fpmkit
