#include <algorithm>

#include "tests/support/each_backend.hpp"

namespace fpmkit {
namespace {

/// From a single pixel to several strips and panels, with and without aligned rows.
constexpr Extent extents[] = {{1, 1}, {2, 9}, {31, 3}, {19, 44}, {250, 24}, {5, 1061}, {7, 1096}};

Image<float> direct_extreme(const Image<float>& image, int reach, bool highest) {
  return tabulate(image.extent, [&](int row, int column) {
    float extreme = NAN;
    for (int y = row - reach; y <= row + reach; ++y) {
      for (int x = column - reach; x <= column + reach; ++x) {
        extreme = highest ? std::fmax(extreme, nearest(image, y, x)) : std::fmin(extreme, nearest(image, y, x));
      }
    }
    return extreme;
  });
}

/// Catmull and Rom's spline through four values, between the middle two.
double spline(double t, double a, double b, double c, double d) {
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

double direct_interpolation(const Image<float>& image, double y, double x, Interpolation kind) {
  const auto along = [&](double place, const auto& at) {
    const int i = int(std::floor(place));
    return kind == Interpolation::bilinear ? std::lerp(at(i), at(i + 1), place - i)
                                           : spline(place - i, at(i - 1), at(i), at(i + 1), at(i + 2));
  };
  return along(y, [&](int row) { return along(x, [&](int column) { return double(nearest(image, row, column)); }); });
}

class Operators : public EachBackend {
 protected:
  const ImageOperators& operators() const { return backend->operators(); }
};

TEST_P(Operators, ConvolutionsMatchTheDefinitionAtEverySize) {
  for (int side = 1; side <= Filter::largest_side; side += 2) {
    SCOPED_TRACE(side);
    const Image<float> weights = random_image({side, side}), down = random_image({side, 1}),
                       across = random_image({1, side});
    const Image<float> product = tabulate(weights.extent, [&](int i, int j) { return down(i, 0) * across(0, j); });
    for (const Extent extent : extents) {
      const Image<float> image = random_image(extent);
      expect_near(operators().convolve(image, general_filter(weights)), direct_convolution(image, weights), 1e-4f);
      expect_near(operators().convolve(image, separable_filter(down.pixels, across.pixels)),
                  direct_convolution(image, product), 1e-4f);
    }
  }
}

TEST_P(Operators, BadPixelsNeitherSpreadNorVanishInAConvolution) {
  Image<float> image = random_image({30, 40});
  image(8, 9) = NAN;
  image(29, 30) = INFINITY;
  const Image<float> weights = random_image({5, 5});
  expect_near(operators().convolve(image, general_filter(weights)), direct_convolution(image, weights), 1e-4f);
}

TEST_P(Operators, LaplacianOfAParaboloidIsConstant) {
  const Image<float> bowl = tabulate({9, 12}, [](int y, int x) { return 2 * y * y - x * y + 3 * x * x; });
  EXPECT_FLOAT_EQ(operators().convolve(bowl, laplacian_filter())(4, 7), 10);
}

TEST_P(Operators, MorphologyMatchesTheDefinition) {
  for (const Extent extent : {Extent{1, 1}, Extent{3, 17}, Extent{40, 133}}) {
    for (const int reach : {0, 1, 4}) {
      Image<float> image = random_image(extent);
      image.pixels[image.pixels.size() / 3] = NAN;
      const Image<float> eroded = direct_extreme(image, reach, false), dilated = direct_extreme(image, reach, true);
      expect_near(operators().morph(image, Morphology::erosion, reach), eroded, 0);
      expect_near(operators().morph(image, Morphology::dilation, reach), dilated, 0);
      expect_near(operators().morph(image, Morphology::opening, reach), direct_extreme(eroded, reach, true), 0);
      expect_near(operators().morph(image, Morphology::closing, reach), direct_extreme(dilated, reach, false), 0);
    }
  }
}

TEST_P(Operators, EnlargingMatchesTheDefinition) {
  const Image<float> image = random_image({11, 14});
  const Resampling grid{{40, 135}, {-1.3, 0.25}, {0.37, 0.11}};
  for (const Interpolation kind : {Interpolation::bilinear, Interpolation::bicubic}) {
    const auto direct = [&](int y, int x) {
      return direct_interpolation(image, 0.37 * y - 1.3, 0.11 * x + 0.25, kind);
    };
    expect_near(operators().resample(image, grid, kind), tabulate(grid.extent, direct), 1e-5f);
  }
}

TEST_P(Operators, ShrinkingKeepsARampAndAveragesAwayAChequer) {
  const Image<float> image = tabulate({48, 60}, [](int y, int x) { return 2 * y + x + ((x + y) % 2 * 20 - 10); });
  for (const Interpolation kind : {Interpolation::bilinear, Interpolation::bicubic}) {
    const Image<float> small = operators().resample(image, Resampling::resizing(image.extent, {16, 15}), kind);
    EXPECT_NEAR(small(5, 7), 2 * (5 * 3 + 1) + (7 * 4 + 1.5), 1e-3);
  }
}

TEST_P(Operators, SharpeningIsAnUnsharpMaskWithBoundedOvershoot) {
  const Image<float> image = random_image({20, 33});
  const auto bell = [](int i) { return std::exp(-0.5 * (i - 3) * (i - 3)) / 2.50595; };
  const Image<float> blurred =
      direct_convolution(image, tabulate({7, 7}, [&](int i, int j) { return bell(i) * bell(j); }));
  const Image<float> lowest = direct_extreme(image, 1, false), highest = direct_extreme(image, 1, true);
  for (const float overshoot : {0.f, 0.3f, 1.f}) {
    const auto direct = [&](int y, int x) {
      const float sharp = 3 * image(y, x) - 2 * blurred(y, x);
      return std::lerp(std::clamp(sharp, lowest(y, x), highest(y, x)), sharp, overshoot);
    };
    expect_near(operators().sharpen(image, {2, 1, overshoot}), tabulate(image.extent, direct), 1e-4f);
  }
}

TEST_P(Operators, StatisticsCountOnlyFinitePixels) {
  Image<float> image = tabulate({3, 101}, [](int, int column) { return 60000 + column; });
  image(0, 50) = NAN;
  image(1, 50) = INFINITY;
  const ImageStatistics found = operators().statistics(image);
  EXPECT_EQ(found.count, 301);
  EXPECT_DOUBLE_EQ(found.mean(), 60050);
  EXPECT_NEAR(found.variance(), 850.0 * 303 / 301, 1e-4);
  EXPECT_EQ(found.lowest, 60000);
  EXPECT_EQ(found.highest, 60100);
}

TEST_P(Operators, GreyIsTheWeightedSum) {
  const std::array planes{random_image({7, 131}), random_image({7, 131}), random_image({7, 131})};
  const Image<float> expected = tabulate({7, 131}, [&](int row, int column) {
    return 0.5 * planes[0](row, column) + 0.3 * planes[1](row, column) + 0.2 * planes[2](row, column);
  });
  EXPECT_THAT(operators().grey(planes, {0.5f, 0.3f, 0.2f}).pixels,
              testing::Pointwise(testing::FloatNear(1e-6f), expected.pixels));
}

TEST_P(Operators, TheFocusMeasureFollowsAWavesCurvature) {
  for (const int period : {8, 16}) {
    const double step_rad = 2 * std::numbers::pi / period;
    const Image<float> wave =
        tabulate({5, 128}, [&](int, int column) { return 50 + 10 * std::cos(step_rad * (column + 0.5)); });
    EXPECT_NEAR(operators().focus_measure(wave), 0.2 * (2 - 2 * std::cos(step_rad)) / std::numbers::sqrt2, 1e-5);
  }
}

INSTANTIATE_TEST_SUITE_P(On, Operators, EachBackend::all(), EachBackend::name);

TEST(Filter, RefusesShapesThatHaveNoKernel) {
  for (const Extent extent : {Extent{0, 0}, Extent{4, 4}, Extent{3, 5}, Extent{17, 17}}) {
    EXPECT_THROW(general_filter(Image<float>(extent)), std::invalid_argument);
  }
}

}  // namespace
}  // namespace fpmkit
