#include "io/picture/colour_map.hpp"

#include "tests/io/failures.hpp"

namespace fpmkit {
namespace {

/// CIE L*, which the maps were not built from.
double lightness(Rgb colour) {
  const auto light = [](int value) {
    return value <= 10 ? value / 3294.6 : std::pow((value / 255.0 + 0.055) / 1.055, 2.4);
  };
  const double luminance = 0.2126 * light(colour.red) + 0.7152 * light(colour.green) + 0.0722 * light(colour.blue);
  return luminance > 0.008856 ? 116 * std::cbrt(luminance) - 16 : 903.3 * luminance;
}

TEST(ColourMap, SequentialMapsGrowEvenlyLighter) {
  for (const char* name : {"grey", "ocean", "ember"}) {
    const auto& colours = colour_map(name).colours;
    const double even_step = (lightness(colours[255]) - lightness(colours[31])) / 7;
    EXPECT_GT(even_step, 9) << name;
    for (int i = 31; i < 255; i += 32)
      EXPECT_NEAR(lightness(colours[i + 32]) - lightness(colours[i]), even_step, 0.25 * even_step) << name << i;
  }
}

TEST(ColourMap, OnlyACyclicMapWraps) {
  const ColourMap &wheel = colour_map("wheel"), &grey = colour_map("grey");
  EXPECT_EQ(wheel.colours.front(), wheel.colours.back());
  EXPECT_EQ(wheel(1 - 4 * pi, {-pi, pi}), wheel(1, {-pi, pi}));
  EXPECT_EQ(grey.index(1 - 4 * pi, {-pi, pi}), 0);
  for (const float value : {NAN, INFINITY, -INFINITY}) EXPECT_EQ(wheel.index(value, {-pi, pi}), 0);
  EXPECT_THAT(error_of([] { colour_map("jet"); }), says("jet", "ocean"));
}

TEST(Contrast, PassesOverWhatIsNotFiniteButNotOverALoneSpeck) {
  std::vector<float> values(1000, 2);
  values[1] = NAN;
  values[2] = INFINITY;
  values[3] = 5;
  const auto [low, high] = robust_contrast(values);
  EXPECT_EQ(std::pair(low, high), std::pair(2.f, 5.f));
}

}  // namespace
}  // namespace fpmkit
