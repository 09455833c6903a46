#include "app/pipeline/preview/comparison.hpp"
#include "io/picture/contrast.hpp"
#include "tests/io/failures.hpp"

namespace fpmkit {
namespace {

using Picture = Image<Rgb>;
constexpr int upsample = 2;

MemoryResult example(Extent frame) {
  MemoryResult result;
  result.report = {.extent = {frame.rows * upsample, frame.columns * upsample},
                   .pixel_size_m = 1e-6,
                   .evidence = {.raw_frame = Image<float>(frame)}};
  result.begin(result.report.extent);
  return result;
}

template <class Value>
void paint(Image<float>& image, Value value) {
  for (int row = 0; row < image.extent.rows; ++row) {
    for (int column = 0; column < image.extent.columns; ++column) image(row, column) = value(row, column);
  }
}

/// The grey level at a share of the picture's height, and of one of its three panels' width.
int grey(const Picture& picture, double down, int panel, double across, int further_px = 0) {
  return picture(int(down * picture.extent.rows), int((panel + across) / 3 * picture.extent.columns) + further_px)
      .green;
}

TEST(Preview, ShowsTheAxialFrameTheAmplitudeAndThePhase) {
  MemoryResult scene = example({32, 32});
  paint(scene.report.evidence.raw_frame, [](int, int column) { return column < 16 ? 100.f : 400.f; });
  scene.report.evidence.raw_frame(3, 6) = NAN;
  paint(scene.amplitude, [](int row, int) { return row < 32 ? 1.f : 2.f; });
  // The phase is unwrapped, so a step of more than half a turn keeps its sign.
  paint(scene.phase, [](int, int column) { return column < 32 ? 5.f : 0.f; });

  const Picture picture = draw_comparison(scene);
  // The cubic overshoots a step by 7% on either side, and that sets black and white.
  EXPECT_NEAR(grey(picture, 0.5, 0, 0.25), 16, 1);
  EXPECT_NEAR(grey(picture, 0.5, 0, 0.75), 239, 1);
  EXPECT_EQ(grey(picture, 0.25, 1, 0.5), 0);
  EXPECT_EQ(grey(picture, 0.75, 1, 0.5), 255);
  EXPECT_EQ(grey(picture, 0.5, 2, 0.25), 255);
  EXPECT_EQ(grey(picture, 0.5, 2, 0.75), 0);
}

TEST(Preview, StaysSmallForALargeFieldYetShowsSinglePixels) {
  MemoryResult scene = example({400, 1000});
  paint(scene.amplitude, [](int, int column) { return float(column % 2); });
  const Picture picture = draw_comparison(scene);
  EXPECT_LT(picture.extent.columns, 2000);
  EXPECT_EQ(std::abs(grey(picture, 0.75, 1, 0.5) - grey(picture, 0.75, 1, 0.5, 1)), 255);
}

TEST(Preview, SharpensAnEdgeIfAsked) {
  MemoryResult scene = example({384, 384});
  paint(scene.amplitude, [](int, int column) { return std::tanh(float(column - 384) / 2); });
  const auto steepest = [](const Picture& picture) {
    int step = 0;
    for (int i = -20; i < 20; ++i)
      step = std::max(step, grey(picture, 0.5, 1, 0.5, i + 1) - grey(picture, 0.5, 1, 0.5, i));
    return step;
  };
  EXPECT_GT(steepest(draw_comparison(scene, true)), 1.1 * steepest(draw_comparison(scene)));
}

TEST(Preview, TakesAFieldOfAnyShape) {
  for (const Extent frame : {Extent{1, 1}, Extent{1, 3000}, Extent{3000, 1}}) {
    const Extent extent = draw_comparison(example(frame)).extent;
    EXPECT_THAT(std::max(extent.rows, extent.columns), testing::AllOf(testing::Gt(640), testing::Lt(2400)));
  }
}

TEST(Preview, ContrastIgnoresAHotPixel) {
  Image<float> values({40, 40});
  paint(values, [](int row, int) { return float(row); });
  values(7, 7) = 1e9;
  EXPECT_EQ(robust_contrast(values.pixels).high, 39);
}

TEST(Preview, ShowsAColourResultAsTheEyeWouldSeeIt) {
  struct Colours final : ResultSource {
    std::vector<Report> all{3, Report{.extent = {64, 64}, .pixel_size_m = 1e-6}};
    std::span<const Report> reports() const override { return all; }
    // White above. Below, a stain passes all of the red light, half of the green and none of the blue.
    void read(Quantity, int channel, Region region, std::span<float> pixels) const override {
      std::ranges::fill(pixels, region.row < 32 ? 30 : 30 * std::sqrt(1 - float(channel) / 2));
    }
  };
  const Picture picture = draw_comparison(Colours());
  const auto [rows, columns] = picture.extent;
  EXPECT_EQ(picture(rows / 4, columns / 2), (Rgb{255, 255, 255}));
  const Rgb stain = picture(rows * 3 / 4, columns / 2);
  EXPECT_NEAR(stain.green, 188, 1) << "sRGB's value for half of the light";
  EXPECT_EQ(stain.blue, 0);
}

}  // namespace
}  // namespace fpmkit
