#include "io/setup/board.hpp"

#include "io/setup/lighting.hpp"
#include "tests/inputs/inputs.hpp"

namespace fpmkit {
namespace {

std::vector<Point> places(const std::string& board, const std::string& order) {
  return board_places(parse_board(board), parse_order(order).value_or(LightingOrder{}));
}

/// Each LED's turn, read row by row.
std::string turns(const std::string& board, const std::string& order) {
  const std::vector<Point> lit = places(board, order);
  std::string text;
  for (const Point place : places(board, "rows")) text += char('a' + (std::ranges::find(lit, place) - lit.begin()));
  return text;
}

TEST(Board, RastersStartAtAnyCorner) {
  EXPECT_THAT(places("grid 2x3", "rows"), ElementsAre(Point{-0.5, -1}, Point{-0.5, 0}, Point{-0.5, 1}, Point{0.5, -1},
                                                      Point{0.5, 0}, Point{0.5, 1}));
  EXPECT_EQ(turns("2 × 3", "Rows, snake"), "abcfed");
  EXPECT_EQ(turns("2x3", "columns"), "acebdf");
  EXPECT_EQ(turns("2x3", "columns snake"), "adebcf");
  EXPECT_EQ(turns("2x3", "rows from bottom-right"), "fedcba");
  EXPECT_EQ(turns("2x3", "rows snake from bottom left"), "fedabc");
  EXPECT_EQ(turns("2x3", "column by column from the top right"), "ecafdb");
}

TEST(Board, SpiralsTurnInEightSenses) {
  EXPECT_EQ(turns("3", "spiral"), "ghifabedc");
  EXPECT_EQ(turns("3", "spiral up anticlockwise"), "cbidahefg");
  EXPECT_EQ(turns("3", "spiral inward"), "cbadihefg");
  EXPECT_EQ(turns("4", "spiral right down"), "ghijfabkedclponm");
  std::set<std::string> senses;
  for (const char* steps :
       {"right down", "right up", "left down", "left up", "down right", "down left", "up right", "up left"}) {
    for (const char* board : {"7", "8"}) {
      const std::vector<Point> lit = places(board, fmt::format("spiral {}", steps));
      for (std::size_t i = 1; i < lit.size(); ++i) ASSERT_EQ(distance(lit[i - 1], lit[i]), 1) << steps;
    }
    senses.insert(turns("3", fmt::format("spiral {}", steps)));
  }
  EXPECT_EQ(senses.size(), 8);
}

TEST(Board, DiscsAndRingsHaveTheirLeds) {
  EXPECT_EQ(places("disc 19", "columns").size(), 293);
  EXPECT_EQ(places("disc 19", "columns")[0], (Point{-3, -9}));
  const std::vector<Point> rings = places("rings 1, 8, 12", "rings down left");
  ASSERT_EQ(rings.size(), 21);
  EXPECT_THAT(rings[0], is_near(0, 0));
  EXPECT_THAT(rings[3], is_near(0, -1));
  EXPECT_THAT(rings[9], is_near(2, 0));
  EXPECT_THAT(places("rings 6", "auto")[0], is_near(0, 1));
}

TEST(Board, RefusesNonsenseAndWhatIsBeyondTheLimit) {
  for (const char* text :
       {"hexagon 5", "grid", "0x5", "2.5", "3x3x3", "disc 3x4", "-3", "1e9 x 1e9", "rings 1,100000", "4mm"}) {
    EXPECT_THAT(error_of([&] { scope({{"board", text}}); }), says("board cannot be", "grid 15x15")) << text;
  }
  for (const char* text :
       {"zigzag", "rows columns", "spiral up down", "spiral snake", "rows up", "rows from top bottom", "7"}) {
    EXPECT_THAT(error_of([&] { scope({{"order", text}}); }), says("order cannot be")) << text;
  }
  EXPECT_THAT(error_of([] { leds_in_lighting_order(scope({{"order", "rings"}}), 6); }),
              says("board of rings", "--leds"));
}

TEST(Board, ASlideBendsRaysBySnellsLaw) {
  const Led led = leds_in_lighting_order(scope({{"board", "1x3"}, {"pitch", "60mm"}, {"slide", "5mm 1.5"}}), 3).at(2);
  const double angle = std::asin(led.direction().column), in_glass = std::asin(led.direction().column / 1.5);
  EXPECT_NEAR(0.070 * std::tan(angle) + 0.005 * std::tan(in_glass), 0.060, 1e-12);
}

TEST(Board, AnUnfinishedSetupCanBeDrawnAndCounted) {
  EXPECT_EQ(leds_in_lighting_order({}, 25).size(), 25);
  EXPECT_THAT(leds_in_lighting_order({{"pitch", ""}}, 24), testing::IsEmpty());
  EXPECT_EQ(expected_frame_count({}), std::nullopt);
  EXPECT_EQ(expected_frame_count(scope()), 6);
  EXPECT_EQ(expected_frame_count(scope({{"exposures", "1,10,100ms"}})), 18);
  EXPECT_EQ(expected_frame_count(scope({{"exposures", "1 1 2 2 1 1"}})), 6);
}

}  // namespace
}  // namespace fpmkit
