#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "datasets/settings.hpp"
#include "reconstruction/plan/partition.hpp"

namespace fpmkit {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Plan reference_plan(const Options& options = {}) { return make_plan({stated_microscope(reference_job())}, options); }

TEST(TileGrid, CoversAnyAreaWithOverlapsAndMargins) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int side = 64 << random() % 3, margin = 8 + int(random() % 5);
    const Region area{int(random() % 50), 0, 1 + int(random() % 3000), 9};
    const TileGrid grid = cover(area, side, margin);
    EXPECT_EQ(grid.measured_region(TileRange{0, grid.count()}), area);
    EXPECT_GE(grid.margin.row, margin);
    EXPECT_GE(side - grid.margin.row - grid.measured.rows, margin);
    for (int tile = 1; tile < grid.count(); ++tile)
      ASSERT_GE(grid.measured_region(tile - 1).end_row() - grid.row_starts[tile], margin);
  }
}

TEST(Plan, TheReferenceJobHas441TilesAndFourfoldOutput) {
  const Plan plan = reference_plan();
  EXPECT_EQ(plan.grid.count(), 441);
  EXPECT_EQ(plan.upsample, 4);
  EXPECT_NEAR(plan.shape.pupil_radius, 0.1 / 0.532 * 128 * 1.625, 1e-4);
  EXPECT_EQ(plan.order.front(), 180);
}

TEST(Plan, RefusesARegionOutsideTheFramesAndAMissingAperture) {
  EXPECT_THAT([] { reference_plan({.roi = Region{2000, 0, 49, 10}}); }, ThrowsMessage<Error>(HasSubstr("2048 x 2048")));
  EXPECT_THAT([] { reference_plan({.roi = Region{INT32_MAX, 0, INT32_MAX, 1}}); },
              ThrowsMessage<Error>(HasSubstr("roi")));
  StackInfo stack{stated_microscope({})};
  stack.microscope.optics.numerical_aperture = 0;
  EXPECT_THAT([&] { make_plan(stack, {}); }, ThrowsMessage<Error>(HasSubstr("--na")));
}

TEST(Partition, TakesEveryTileOnceWithinTheMemory) {
  const Plan plan = reference_plan();
  for (const double gigabytes : {0.7, 1.5, 4.0, 80.0}) {
    for (const bool is_host : {false, true}) {
      const Partition pieces = partition(plan, {"a device", std::size_t(gigabytes * 1e9), 16, 128, is_host});
      EXPECT_LE(pieces.peak_bytes, (is_host ? std::min(gigabytes, 3.5) : gigabytes) * 1e9);
      int next = 0;
      for (const auto& [region, batches] : pieces.bands) {
        EXPECT_EQ(region, plan.grid.measured_region(TileRange{next, batches.back().end() - next}));
        for (const TileRange batch : batches) EXPECT_EQ(batch.first, std::exchange(next, batch.end()));
      }
      EXPECT_EQ(next, plan.grid.count());
    }
  }
  EXPECT_THAT([&] { partition(plan, {"a device", 100'000'000}); },
              ThrowsMessage<Error>(HasSubstr("not enough memory")));
}

TEST(LedOrder, NeighboursAreTheNearest) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> anywhere(-0.02, 0.02);
  std::vector<Led> leds(60);
  for (Led& led : leds) led = {{anywhere(random), anywhere(random)}, 0.07};
  const std::vector<Neighbours> neighbours = find_neighbours(leds);
  for (std::size_t i = 0; i < leds.size(); ++i) {
    const auto gap = [&](const Led& other) { return distance(leds[i].direction(), other.direction()); };
    EXPECT_EQ(
        std::ranges::count_if(leds, [&](const Led& other) { return gap(other) <= gap(leds[neighbours[i].at(3)]); }), 5);
  }
}

TEST(Zernike, TermsAreOrthonormalAndInOsaOrder) {
  constexpr int half = 60;
  std::vector<std::vector<double>> terms(PupilModel::terms);
  for (int i = 0; i < 4 * half * half; ++i) {
    const int row = i / (2 * half) - half, column = i % (2 * half) - half;
    const Point place = 1.0 / half * Point{row + 0.5, column + 0.5};
    for (int term = 0; length(place) <= 1 && term < PupilModel::terms; ++term)
      terms[term].push_back(zernike::values_at(place)[term]);
  }
  for (const auto& a : terms) {
    for (const auto& b : terms)
      EXPECT_NEAR(std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / double(a.size()), &a == &b, 0.02);
  }
  EXPECT_DOUBLE_EQ(zernike::values_at({1, 0})[zernike::tilt_rows], 2);
  EXPECT_DOUBLE_EQ(zernike::values_at({0, 0})[zernike::defocus], -std::sqrt(3.0));
  EXPECT_DOUBLE_EQ(zernike::values_at({0, 1})[zernike::straight_astigmatism], std::sqrt(6.0));
  EXPECT_DOUBLE_EQ(zernike::values_at({0, 0.5})[24], std::sqrt(7.0) * (20.0 / 64 - 30.0 / 16 + 12.0 / 4 - 1));
}

}  // namespace
}  // namespace fpmkit
