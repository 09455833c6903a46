#include <numeric>

#include "datasets/random.hpp"
#include "reconstruction/core/statistics.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
#include "reconstruction/front_end/denoiser.hpp"
#include "reconstruction/front_end/frame_sample.hpp"
#include "tests/support/direct_image.hpp"
#include "tests/support/small_stack.hpp"

namespace fpmkit {
namespace {

constexpr int corner = 0, axial = 40, count = 81;
constexpr Extent field{96, 96};

SimulationSettings dim_scene() {
  return {.frame = field,
          .board = {.leds_per_side = 9, .pitch_m = 5e-3},
          .phantom = Phantom::tissue,
          .camera = {.photons = 400, .read_noise = 4}};
}

const SmallStack& dim_stack() {
  static const SmallStack stack(dim_scene());
  return stack;
}

/// A copy of the dim stack with `change(value, frame, row, column)` applied to each pixel.
template <class Change>
MemoryStack changed(const Change& change) {
  MemoryStack stack = dim_stack().frames;
  for (int i = 0; i < count; ++i) {
    stack.frame(i) = tabulate(field, [&](int y, int x) { return change(stack.frame(i)(y, x), i, y, x); });
  }
  return stack;
}

Image<float> cleaned(const FrameSource& raw, int frame) {
  return read_image(*open_front_end(raw, {}), frame, whole(field));
}

ImageStatistics difference(const Image<float>& a, const Image<float>& b) {
  return cpu_operators().statistics(tabulate(field, [&](int y, int x) { return a(y, x) - b(y, x); }));
}

double rms_difference(const Image<float>& a, const Image<float>& b) {
  const ImageStatistics apart = difference(a, b);
  return std::sqrt(apart.sum_of_squares / apart.count);
}

TEST(FrontEnd, MeasuresTheCameraAndFindsNoFaultInASoundOne) {
  const Recipe recipe = make_recipe(dim_stack().frames, {});
  EXPECT_NEAR(recipe.noise, 4, 0.3);
  EXPECT_NEAR(recipe.dark_level, 100, 1.5);
  EXPECT_THAT(recipe.defects, testing::IsEmpty());
  EXPECT_THAT(recipe.drift_px, testing::IsEmpty());
  EXPECT_GT(recipe.clipped, 60000);
}

TEST(FrontEnd, DenoisesDimFramesAndLeavesBrightOnesAlone) {
  SimulationSettings ideal = dim_scene();
  ideal.camera.noise = false;
  const Image<float> truth = read_image(Simulation(ideal, cpu()), corner, whole(field));
  MemoryStack raw = dim_stack().frames;
  EXPECT_LT(rms_difference(cleaned(raw, corner), truth), 0.6 * rms_difference(raw.frame(corner), truth));
  expect_near(cleaned(raw, axial), raw.frame(axial), 0);
}

TEST(FrontEnd, DoesNotFilterAWellLitStack) {
  for (const FrameFilter& each : make_recipe(SmallStack().frames, {}).filters) EXPECT_EQ(each.filter.side, 1);
}

TEST(FrontEnd, FindsHotAndDeadPixelsButNotDust) {
  const std::vector<Index> hot{{0, 95}, {30, 40}, {30, 41}, {64, 7}};
  const Index dead{63, 70};
  const MemoryStack raw = changed([&](float value, int, int y, int x) {
    const double dust = 400 * std::exp(-(std::pow(y - 80, 2) + std::pow(x - 20, 2)) / 1.2);
    return Index{y, x} == dead ? 100 : value + dust + 200.0 * double(std::ranges::count(hot, Index{y, x}));
  });
  std::vector<Index> found;
  for (const Defect& defect : find_defects(raw)) found.push_back(defect.pixel);
  EXPECT_THAT(found, testing::ElementsAre(hot[0], hot[1], hot[2], dead, hot[3]));
  EXPECT_NEAR(cleaned(raw, corner)(30, 41), 100, 12);
}

TEST(FrontEnd, LevelsAGlow) {
  const auto glow = [](int y, int x) { return 10 + 0.15 * y - 0.001 * x * x; };
  MemoryStack raw = changed([&](float value, int i, int y, int x) { return value + (i == corner ? glow(y, x) : 0); });
  const Image<float> without = cleaned(dim_stack().frames, corner);
  EXPECT_GT(difference(raw.frame(corner), without).variance(), 20);
  EXPECT_LT(difference(cleaned(raw, corner), without).variance(), 1.5);
}

TEST(FrontEnd, UndoesDarkFlatAndExposure) {
  const auto pattern = [](int y, int x) { return 100 + (y * 7 + x * 13) % 5 * 6; };
  const auto response = [](int y, int x) { return 1 + 0.004 * (x - 47.5) + (y % 2 - 0.5) * 0.1; };
  const auto exposure_s = [](int frame) { return frame == axial ? 0.01 : 0.04; };
  for (const bool with_dark : {true, false}) {
    const auto dark = [&](int y, int x) { return with_dark ? pattern(y, x) : 100; };
    MemoryStack raw = changed([&](float value, int i, int y, int x) {
      return (value - 100) * response(y, x) * exposure_s(i) / 0.04 + dark(y, x);
    });
    CameraRecord camera{with_dark ? tabulate(field, dark) : Image<float>(),
                        tabulate(field, [&](int y, int x) { return 5000 * response(y, x) + dark(y, x); })};
    for (int i = 0; i < count; ++i) camera.exposures_s.push_back(exposure_s(i));
    raw.set_camera(camera);
    const ImageStatistics apart = difference(cleaned(raw, axial), read_image(dim_stack().frames, axial, whole(field)));
    EXPECT_NEAR(apart.mean(), with_dark ? -100 : 0, with_dark ? 0.01 : 4);
    EXPECT_LT(apart.variance(), 0.5);
  }
}

TEST(FrontEnd, KeepsBadPixelsRecognisable) {
  const float clip = 0.97f * cpu_operators().statistics(read_image(dim_stack().frames, axial, whole(field))).highest;
  MemoryStack raw = changed([&](float value, int, int, int) { return std::min(value, clip); });
  raw.frame(corner)(10, 10) = NAN;
  raw.frame(corner)(20, 20) = clip;
  raw.frame(corner)(30, 30) = 0;
  const Image<float> clean = cleaned(raw, corner);
  EXPECT_TRUE(std::isnan(clean(10, 10)));
  EXPECT_EQ(clean(20, 20), INFINITY);
  EXPECT_LT(clean(30, 30), 20);
  EXPECT_EQ(cpu_operators().statistics(clean).count, field.area() - 2);
}

TEST(FrontEnd, PassesTinyConstantAndUnmeasuredStacksThrough) {
  for (const Extent extent : {Extent{1, 1}, Extent{2, 70}, Extent{70, 66}}) {
    for (const float value : {0.f, 7.f, 1e30f, NAN}) {
      Microscope microscope = stated_microscope(small_scene());
      microscope.frame = extent;
      MemoryStack raw(microscope);
      for (int i = 0; i < raw.info().frame_count(); ++i) raw.frame(i) = Image<float>(extent, value);
      expect_near(read_image(*open_front_end(raw, {}), 3, whole(extent)), raw.frame(3), 0);
    }
  }
}

TEST(FrontEnd, RunsOnceAndOnlyIfWanted) {
  EXPECT_EQ(open_front_end(dim_stack().frames, {.denoise = false}), nullptr);
  EXPECT_EQ(open_front_end(*open_front_end(dim_stack().frames, {}), {}), nullptr);
}

TEST(FrontEnd, ImprovesTheReconstructionFromAFaultyCamera) {
  const MemoryStack raw =
      changed([](float value, int, int y, int x) { return value + (y % 23 == 5 && x % 19 == 7) * 900; });
  const Score with = dim_stack().score(solve(raw)), without = dim_stack().score(solve(raw, {.denoise = false}));
  EXPECT_GT(with.amplitude_psnr_db, without.amplitude_psnr_db + 2);
}

TEST(SpeckleModel, FilterKeepsTheMeanAndSmoothsMoreWithMoreNoise) {
  for (const double band_limit_per_px : {0.2, 0.45, 0.65, 2.0}) {
    float last_centre = 1.001f;
    for (const double ratio : {0.01, 0.3, 3.0}) {
      const Filter filter = SpeckleModel(band_limit_per_px).wiener_filter(ratio);
      const int taps = filter.side * filter.side;
      EXPECT_NEAR(std::accumulate(filter.weights, filter.weights + taps, 0.0), 1, 1e-5);
      EXPECT_LT(filter.weights[taps / 2], last_centre);
      last_centre = filter.weights[taps / 2];
    }
  }
}

TEST(FrameSample, HoldsTheLowestDecileWhateverTheSkew) {
  MemoryStack stack(stated_microscope(small_scene({24, 20})));
  for (int frame = 0; frame < 12; ++frame) {
    std::vector<float>& pixels = stack.frame(frame).pixels;
    for (int i = 0; i < std::ssize(pixels); ++i)
      pixels[i] = float(std::round(100 * std::pow(Random{}[frame][i].high_half(), frame)));
    EXPECT_EQ(sample_frame(stack, frame, {}).list(&Cell::low_tail), std::vector{quantile(pixels, 0.1)}) << frame;
  }
}

TEST(SpeckleModel, FindsNoNoiseWhereTheSignalFillsTheSpectrum) {
  EXPECT_FLOAT_EQ(SpeckleModel(0.3).noise_variance(5, 5), 5);
  EXPECT_EQ(SpeckleModel(1.2).noise_variance(5, 5), 0);
}

}  // namespace
}  // namespace fpmkit
