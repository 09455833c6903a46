#include <algorithm>

#include "reconstruction/core/crop.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
#include "tests/support/each_backend.hpp"
#include "tests/support/small_stack.hpp"

namespace fpmkit {
namespace {

constexpr Extent frame_extent{37, 52};
constexpr int frames = 9;

/// The recipe's meaning, one step after another.
Image<float> direct_cleaning(const Image<float>& raw, const Recipe& recipe, int index) {
  const StrayLight& s = recipe.levels[index].stray;
  const bool has_maps = !recipe.dark.pixels.empty();
  Image<float> level = tabulate(frame_extent, [&](int y, int x) {
    const double stray =
        s.constant + s.row * y + s.column * x + s.row_row * y * y + s.row_column * y * x + s.column_column * x * x;
    const double light = raw(y, x) - (has_maps ? recipe.dark(y, x) : 0) - recipe.dark_level - stray;
    const double gain = (has_maps ? recipe.flat_gain(y, x) : 1) * recipe.levels[index].exposure_gain;
    return raw(y, x) >= recipe.clipped ? INFINITY : light * gain + recipe.dark_level;
  });
  level(0, 0) = (level(0, 1) + level(1, 0)) / 2;
  level(20, 30) = (level(19, 30) + level(21, 30) + level(20, 29)) / 3;
  level(20, 31) = (level(19, 31) + level(21, 31) + level(20, 32)) / 3;

  const auto& [filter, largest_change, shift] = recipe.filters[index];
  const Image<float> sums =
      direct_convolution(level, tabulate({filter.side, filter.side}, [&](int i, int j) {
                           return recipe.filters[index].filter.weights[i * recipe.filters[index].filter.side + j];
                         }));
  Image<float> clean(frame_extent, NAN);
  for (int i = 0; i < int(frame_extent.area()); ++i) {
    const int y = i / frame_extent.columns + shift.row, x = i % frame_extent.columns + shift.column;
    if (!whole(frame_extent).contains(y, x)) continue;
    const float own = level(y, x);
    clean.pixels[i] = std::isfinite(own) ? std::clamp(sums(y, x), own - largest_change, own + largest_change) : own;
  }
  return clean;
}

class Cleaning : public EachBackend {
 protected:
  Recipe random_recipe(bool with_maps) {
    Recipe recipe{.frame = frame_extent, .dark_level = 90, .clipped = 250};
    if (with_maps) {
      recipe.dark = random_image(frame_extent);
      recipe.flat_gain = random_image(frame_extent);
      for (float& gain : recipe.flat_gain.pixels) gain = 1 + gain / 4;
      recipe.flat_gain(9, 9) = NAN;
    }
    recipe.defects = {{{0, 0}, 0b1111}, {{20, 30}, 0b0111}, {{20, 31}, 0b1011}};
    for (int i = 0; i < frames; ++i) {
      recipe.levels.push_back({{1, 0.1f * i, -0.2f, 1e-3f, 2e-3f, -1e-3f}, 1 + 0.1f * i});
      const int side = i < 2 ? 1 : 5 + i % 2 * 2;
      recipe.filters.push_back({general_filter(random_image({side, side})), i % 3 == 0 ? 200 : FLT_MAX,
                                i < 6 ? Index{} : Index{7 - i, i - 4}});
    }
    recipe.filters[1] = recipe.filters[0];
    return recipe;
  }

  static SimulationSettings scene() {
    return {
        .frame = frame_extent, .board = {.leds_per_side = 3}, .phantom = Phantom::tissue, .camera = {.photons = 200}};
  }
};

TEST_P(Cleaning, FollowsTheRecipeInAnyRegionOfIntegersOrFloats) {
  SmallStack stack(scene());
  for (const bool with_maps : {false, true}) {
    for (const FrameSource* raw : std::array<const FrameSource*, 2>{&stack.simulation, &stack.frames}) {
      const CleanStack clean(*raw, random_recipe(with_maps));
      for (const Region region :
           {whole(frame_extent), Region{16, 12, 9, 20}, Region{19, 35, 18, 17}, Region{3, 2, 1, 1}}) {
        Image<float> all({frames * region.rows, region.columns});
        backend->clean(clean, {0, frames}, region, std::as_writable_bytes(std::span(all.pixels)));
        for (int i = 0; i < frames; ++i) {
          SCOPED_TRACE(i);
          const Image<float> expected = cropped(direct_cleaning(stack.frames.frame(i), clean.recipe(), i), region);
          expect_near(cropped(all, {i * region.rows, 0, region.rows, region.columns}), expected, 5e-3f);
        }
      }
    }
  }
}

TEST_P(Cleaning, GivesTheSameBitsHoweverTheFieldIsCut) {
  const SmallStack stack(scene());
  const CleanStack clean(stack.frames, random_recipe(true));
  const auto read = [&](int index, Region region) {
    Image<float> image(region.extent());
    backend->clean(clean, {index, 1}, region, std::as_writable_bytes(std::span(image.pixels)));
    return image;
  };
  for (int i = 0; i < frames; ++i) {
    for (const Region region : {Region{0, 0, 17, 52}, Region{23, 0, 14, 52}, Region{5, 27, 30, 11}}) {
      expect_near(read(i, region), cropped(read(i, whole(frame_extent)), region), 0);
    }
  }
}

TEST_P(Cleaning, KeepsFramesApartWhenTheyTakeSeveralPasses) {
  Microscope microscope = stated_microscope(scene());
  microscope.frame = {500, 600};
  MemoryStack raw(microscope);
  for (int i = 0; i < frames; ++i) raw.frame(i) = Image<float>(microscope.frame, float(i));
  Recipe recipe{.frame = microscope.frame, .filters = std::vector<FrameFilter>(frames)};
  for (int i = 0; i < frames; ++i) recipe.levels.push_back({.exposure_gain = float(i)});
  const Region region{1, 1, 498, 598};
  std::vector<float> all(frames * region.extent().area());
  backend->clean(CleanStack(raw, recipe), {0, frames}, region, std::as_writable_bytes(std::span(all)));
  for (int i = 0; i < frames; ++i) EXPECT_EQ(std::size_t(std::ranges::count(all, i * i)), region.extent().area());
}

INSTANTIATE_TEST_SUITE_P(On, Cleaning, EachBackend::all(), EachBackend::name);

}  // namespace
}  // namespace fpmkit
