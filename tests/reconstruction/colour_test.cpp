#include <gmock/gmock.h>

#include "reconstruction/colour/colour_result.hpp"

namespace fpmkit {
namespace {

/// Blobs on a clear slide, at a place in micrometres from the field's centre.
double thickness(Point place) {
  const double waves = std::sin(0.31 * place.row + 2 * std::sin(0.11 * place.column)) +
                       std::sin(0.27 * place.column + 2 * std::cos(0.13 * place.row));
  return std::pow(std::max(waves, 0.0), 2) / 4;
}

struct Colour {
  int side;
  double pixel_um, white, absorption;
  Point shift_um;
  double magnification = 1;
};

std::shared_ptr<MemoryResult> picture_of(const Colour& colour) {
  auto result = std::make_shared<MemoryResult>();
  result->begin({colour.side, colour.side});
  result->report = {.extent = {colour.side, colour.side}, .pixel_size_m = 1e-6 * colour.pixel_um};
  for (int row = 0; row < colour.side; ++row) {
    for (int column = 0; column < colour.side; ++column) {
      const Point place = colour.pixel_um * Point{row - colour.side / 2.0, column - colour.side / 2.0};
      const double here = thickness(1 / colour.magnification * (place - colour.shift_um));
      result->amplitude(row, column) = float(colour.white * std::exp(-colour.absorption * here));
      result->phase(row, column) = float(here);
    }
  }
  return result;
}

TEST(Colour, ChannelsAreRegisteredOnOnePixelSizeAndBalanced) {
  const auto green = picture_of({384, 0.5, 100, 0.8});
  // Red shows the specimen only in its phase.
  const auto joined = join_colours(
      {picture_of({320, 0.6, 50, 0, {1.3, -0.7}, 1.004}), green, picture_of({384, 0.5, 160, 0.8, {-2.1, 0.4}, 0.997})});
  ASSERT_EQ(joined->channel_count(), 3);
  EXPECT_EQ(joined->extent(), green->extent());
  EXPECT_EQ(joined->reports()[0].pixel_size_m, 0.5e-6);
  const ColourMatch red = joined->reports()[0].evidence.colour.value_or(ColourMatch{});
  EXPECT_NEAR(red.gain, 2, 0.01);
  EXPECT_LT(distance(red.shift_px, {-2.6, 1.4}), 0.1);

  for (const Region region : {Region{10, 12, 100, 77}, Region{301, 290, 70, 80}}) {
    const auto expect_like_green = [&](Quantity quantity, int channel, float tolerance) {
      EXPECT_THAT(joined->image(quantity, channel, region).pixels,
                  testing::Pointwise(testing::FloatNear(tolerance), green->image(quantity, 0, region).pixels));
    };
    expect_like_green(Quantity::phase, 0, 0.03f);
    expect_like_green(Quantity::amplitude, 2, 2);
  }
}

TEST(Colour, AnEmptySlideIsNotMoved) {
  const auto blank = std::make_shared<MemoryResult>();
  blank->begin({40, 50});
  blank->report = {.extent = {40, 50}, .pixel_size_m = 1e-6};
  const auto joined =
      join_colours({std::make_shared<MemoryResult>(*blank), blank, std::make_shared<MemoryResult>(*blank)});
  EXPECT_THAT(joined->reports()[2].evidence.colour, testing::Optional(testing::FieldsAre(Point{}, 1)));
  EXPECT_THAT(joined->image(Quantity::amplitude, 2, {0, 0, 40, 50}).pixels, testing::Each(0));
}

}  // namespace
}  // namespace fpmkit
