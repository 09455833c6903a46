#include <numbers>
#include <random>

#include "reconstruction/cpu/cpu_backend.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
#include "reconstruction/front_end/optical_flow.hpp"
#include "tests/support/direct_image.hpp"
#include "tests/support/small_stack.hpp"

namespace fpmkit {
namespace {

constexpr Extent drifting_field{100, 112};

/// A sum of waves, which can be moved exactly.
Image<float> texture(Point shift_px, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(0, 2 * std::numbers::pi);
  Image<float> image(drifting_field, 100);
  for (int wave = 1; wave <= 40; ++wave) {
    const double heading = uniform(random), phase = uniform(random);
    const double down = wave * 0.035 * std::sin(heading), across = wave * 0.035 * std::cos(heading);
    image = tabulate(drifting_field, [&](int y, int x) {
      return image(y, x) + std::sin(down * (y - shift_px.row) + across * (x - shift_px.column) + phase);
    });
  }
  return image;
}

TEST(OpticalFlow, FindsSmallAndLargeShiftsWhateverTheBrightness) {
  for (const Point shift_px : {Point{}, Point{0.3, -0.45}, Point{-2.7, 1.2}, Point{6.4, -5.1}}) {
    Image<float> moved = texture(shift_px);
    for (float& value : moved.pixels) value = 1.4f * value + 20;
    const Point found = find_translation_px(texture({}), moved, cpu_operators()).value_or(Point{99, 99});
    EXPECT_LT(distance(found, shift_px), 0.02) << found.row << ", " << found.column;
  }
}

TEST(OpticalFlow, FindsNothingBetweenUnrelatedOrBlankImages) {
  EXPECT_FALSE(find_translation_px(texture({}), texture({}, 2), cpu_operators()));
  EXPECT_FALSE(find_translation_px(Image<float>(drifting_field, 5), Image<float>(drifting_field, 5), cpu_operators()));
  EXPECT_FALSE(find_translation_px(Image<float>({1, 3}), Image<float>({1, 3}), cpu_operators()));
}

/// A capture that goes back to the axial LED after every 8 frames, while the specimen moves in a line.
MemoryStack drifting_capture(Point total_drift_px) {
  SimulationSettings settings = small_scene({64, 64});
  settings.board.leds_per_side = 5;
  const Microscope still = stated_microscope(settings);
  const int axial = 12;
  std::vector<int> order{axial};
  for (int led = 0; led < std::ssize(still.leds); ++led) {
    if (led != axial) order.push_back(led);
    if (order.size() % 9 == 0) order.push_back(axial);
  }
  Microscope microscope = still;
  microscope.leds.clear();
  for (const int led : order) microscope.leds.push_back(still.leds[led]);

  MemoryStack stack(microscope);
  const Specimen specimen = make_phantom(settings, still.optics.pixel_m() / 4);
  for (int i = 0; i < std::ssize(order); ++i) {
    const double scale_m = still.optics.pixel_m() * i / double(order.size() - 1);
    const Simulation moved(settings, cpu(), [&](Point place_m) {
      return specimen({place_m.row - total_drift_px.row * scale_m, place_m.column - total_drift_px.column * scale_m});
    });
    stack.frame(i) = read_image(moved, order[i], whole(settings.frame));
  }
  return stack;
}

TEST(Drift, IsFoundFromARepeatedLedAndRemoved) {
  const Point total_px{2.4, -1.3};
  const MemoryStack still = drifting_capture({}), drifting = drifting_capture(total_px);
  EXPECT_THAT(make_recipe(still, {}).drift_px, testing::IsEmpty());

  const std::unique_ptr<CleanStack> clean = open_front_end(drifting, {});
  const std::vector<Point>& drift_px = clean->recipe().drift_px;
  ASSERT_EQ(drift_px.size(), 28u);
  for (int i = 0; i < 28; ++i) {
    EXPECT_LT(distance(drift_px[i], {total_px.row * i / 27, total_px.column * i / 27}), 0.06) << i;
  }

  const Region inner{6, 6, 52, 52};
  const auto error = [&](const FrameSource& source) {
    const Image<float> found = read_image(source, 22, inner), truth = read_image(still, 22, inner);
    return cpu_operators().statistics(
        tabulate(inner.extent(), [&](int y, int x) { return found(y, x) - truth(y, x); }));
  };
  EXPECT_LT(error(*clean).variance(), 0.1 * error(drifting).variance());
  EXPECT_TRUE(std::isnan(read_image(*clean, 27, {63, 30, 1, 1}).pixels[0])) << "it had left the camera's view";
}

}  // namespace
}  // namespace fpmkit
