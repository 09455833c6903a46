#include <gtest/gtest.h>

#include <random>

#include "app/viewer/imaging/live_picture.hpp"
#include "app/viewer/imaging/views.hpp"
#include "io/picture/colour_map.hpp"
#include "reconstruction/core/crop.hpp"

namespace fpmkit::viewer {
namespace {

Image<float> noise(Extent extent, std::mt19937& random) {
  Image<float> image(extent);
  for (float& value : image.pixels) value = std::uniform_real_distribution<float>()(random);
  return image;
}

void load_all(Pyramid& pyramid, int level, Region region) {
  for (auto orders = pyramid.wanted(level, region); !orders.empty(); orders = pyramid.wanted(level, region))
    pyramid.insert(Pyramid::load(pyramid.layer(), orders[0], {}));
}

Image<std::uint32_t> drawn(Pyramid& pyramid, int level, Region region) {
  Image<std::uint32_t> pixels(region.extent());
  pyramid.draw(level, region, {}, pixels.pixels.data());
  return pixels;
}

std::shared_ptr<MemoryResult> result_with_phase(const std::function<float(int row, int column)>& phase_rad) {
  const auto result = std::make_shared<MemoryResult>();
  result->report = {
      .optics = {.wavelength_m = 500e-9, .numerical_aperture = 0.1}, .extent = {60, 60}, .pixel_size_m = 0.5e-6};
  result->amplitude = result->phase = Image<float>({60, 60}, 2);
  for (int i = 0; i < 3600; ++i) result->phase.pixels[i] = phase_rad(i / 60, i % 60);
  return result;
}

TEST(Pyramid, EachPixelIsTheMeanOfThoseItCovers) {
  std::mt19937 random(1);
  const auto below = [&](int limit) { return int(random() % limit); };
  for (const Extent extent : {Extent{1, 1}, {3, 2100}, {257, 513}, {1031, 1100}}) {
    const Image<float> image = noise(extent, random);
    Pyramid pyramid(layer_of(image));
    for (int level = pyramid.level_for(1e-9); level >= 0; --level) {
      const Extent reduced = pyramid.extent(level);
      const int top = below(reduced.rows), left = below(reduced.columns), factor = 1 << level;
      const Region region{top, left, reduced.rows - top, reduced.columns - left};
      load_all(pyramid, level, region);
      const Image<std::uint32_t> pixels = drawn(pyramid, level, region);
      for (int trial = 0; trial < 50; ++trial) {
        const int row = region.rows - 1 - (trial > 0 ? below(region.rows) : 0);
        const int column = region.columns - 1 - (trial > 0 ? below(region.columns) : 0);
        const int first_row = (top + row) * factor, first_column = (left + column) * factor;
        const std::vector<float> covered =
            cropped(image, {first_row, first_column, std::min(factor, extent.rows - first_row),
                            std::min(factor, extent.columns - first_column)})
                .pixels;
        EXPECT_NEAR(pixels(row, column) & 255, 256 * std::reduce(covered.begin(), covered.end()) / covered.size() - 0.5,
                    0.52);
      }
    }
  }
}

TEST(Pyramid, AGigapixelLayerIsShownFromAFewRowsAndKeptWithinItsBudget) {
  constexpr int side = 32768;
  std::size_t pixels_read = 0;
  const auto ramp = [&](int, Region region) {
    pixels_read += region.extent().area();
    Image<float> part(region.extent());
    for (int row = 0; row < region.rows; ++row)
      std::fill_n(&part(row, 0), region.columns, float(region.row + row) / side);
    return part;
  };
  Pyramid pyramid({.extent = {side, side}, .read = ramp}, {}, 8 << 20);
  EXPECT_LT(pixels_read, std::size_t(side) * side / 20);
  for (int step = 0; step < 20; ++step) {
    const Region view{1500 * step, 1000 * step, 400, 400};
    EXPECT_NEAR(drawn(pyramid, 0, view)(0, 0) & 255, 256.0 * view.row / side, 1.2) << "from the overview";
    load_all(pyramid, 0, view);
    EXPECT_LE(pyramid.bytes(), 8 << 20);
  }
}

TEST(Shading, AgreesWithExportedPicturesAndLeavesNaNTransparent) {
  for (const Palette& palette : palettes()) {
    const Shading shading{-1, 3, &palette};
    for (const float value : {-6.1f, -1.f, 0.31f, 2.9f, 3.4f}) {
      const Rgb expected = colour_map(palette.name)(value, {-1, 3});
      EXPECT_EQ(shading.colour(value), 0xff000000U | expected.red << 16 | expected.green << 8 | expected.blue);
    }
    EXPECT_EQ(shading.colour(NAN), 0);
  }
}

TEST(Views, DicShowsSlopesAndDarkFieldOnlyEdges) {
  const Region all{0, 0, 60, 60};
  const Image<float> dic =
      view_of(result_with_phase([](int, int column) { return 0.1f * float(column); }), View::dic, 0).read(0, all);
  EXPECT_NEAR(dic(30, 30), 4 * (1 + std::sin(0.2)), 1e-4);

  const auto step = result_with_phase([](int, int column) { return column < 30 ? 0.f : 1.f; });
  const Image<float> dark = view_of(step, View::dark_field, 0).read(0, all);
  EXPECT_NEAR(dark(30, 10), 0, 1e-4);
  EXPECT_GT(dark(30, 30), 0.5);
  for (const View view : {View::dic, View::dark_field}) {
    const Layer layer = view_of(step, view, 0);
    const Image<float> part = layer.read(0, {5, 30, 9, 4}), same = cropped(layer.read(0, all), {5, 30, 9, 4});
    for (int i = 0; i < 36; ++i) EXPECT_NEAR(part.pixels[i], same.pixels[i], 1e-5) << "tiles would show seams";
  }
}

TEST(Views, ATiltedWaveLiesAtItsFrequencyInTheSpectrum) {
  const auto wave = result_with_phase([](int row, int column) { return 2 * pi * float(3 * row - 7 * column) / 60; });
  const Image<float> spectrum = view_of(wave, View::spectrum, 0).read(0, {0, 0, 60, 60});
  EXPECT_EQ(&*std::ranges::max_element(spectrum.pixels), &spectrum(33, 23));
}

TEST(LiveMosaic, PutsACoarseGlimpseInItsPlace) {
  Glimpse glimpse{{4000, 2000}, {1000, 400, 800, 400}, Image<float>({2, 1}), Image<float>({2, 1})};
  glimpse.amplitude.pixels = {1, 2};
  const LivePicture picture = LiveMosaic().add(glimpse).value_or(LivePicture{});
  const Image<float> mosaic = picture.amplitude->layer().read(0, {0, 0, 1000, 500});
  EXPECT_EQ(mosaic(250, 100), 1);
  EXPECT_EQ(mosaic(449, 199), 2);
  EXPECT_EQ(std::ranges::count_if(mosaic.pixels, [](float value) { return !std::isnan(value); }), 200 * 100);
}

}  // namespace
}  // namespace fpmkit::viewer
