#include "app/viewer/imaging/shading.hpp"

#include <algorithm>
#include <cmath>

#include "io/picture/colour_map.hpp"

namespace fpmkit::viewer {
namespace {

constexpr std::uint32_t packed(Rgb colour) { return 0xff000000U | colour.red << 16 | colour.green << 8 | colour.blue; }

/// Without branches, so that it is vectorised. NaN gives 0.
int step_of(float level) { return int(255.99f * std::min(level > 0 ? level : 0.f, 1.f)); }

float per_unit(const Shading& shading) { return shading.high > shading.low ? 1 / (shading.high - shading.low) : 0; }

}  // namespace

std::span<const Palette> palettes() {
  static const std::vector<Palette> all = [] {
    std::vector<Palette> list;
    for (const ColourMap& map : colour_maps()) {
      list.push_back({map.name, map.cyclic});
      std::ranges::transform(map.colours, list.back().colours.begin(), packed);
    }
    return list;
  }();
  return all;
}

const Palette& palette_named(std::string_view name) { return palettes()[&colour_map(name) - colour_maps().data()]; }

std::uint32_t Shading::colour(float value) const {
  std::uint32_t pixel = 0;
  shade({&value, 1}, &pixel);
  return pixel;
}

void Shading::shade(std::span<const float> values, std::uint32_t* pixels) const {
  const float origin = low, scale = per_unit(*this);
  // The steps are found in a pass of their own, since a look-up would keep it from being vectorised.
  for (std::size_t i = 0; i < values.size(); ++i) {
    const float level = (values[i] - origin) * scale;
    pixels[i] = step_of(palette->cyclic ? level - std::floor(level) : level) | (std::isnan(level) ? 256 : 0);
  }
  const std::uint32_t* const colours = palette->colours.data();
  for (std::size_t i = 0; i < values.size(); ++i) pixels[i] = pixels[i] < 256 ? colours[pixels[i]] : 0;
}

void Shading::shade(std::span<const float> red, const float* green, const float* blue, std::uint32_t* pixels) const {
  static const auto natural = [] {
    std::array<std::uint8_t, 256> values{};
    for (int step = 0; step < 256; ++step) values[step] = natural_value(float(step) / 255);
    return values;
  }();
  const float origin = low, scale = per_unit(*this);
  const auto step = [&](float value) { return step_of((value - origin) * scale); };
  for (std::size_t i = 0; i < red.size(); ++i) pixels[i] = step(red[i]) << 16 | step(green[i]) << 8 | step(blue[i]);
  for (std::size_t i = 0; i < red.size(); ++i)
    pixels[i] = packed({natural[pixels[i] >> 16], natural[pixels[i] >> 8 & 255], natural[pixels[i] & 255]});
}

Shading fitted_shading(std::span<const float> values, const Palette& palette) {
  const auto [low, high] = robust_contrast(values);
  const float room = high > low ? 0 : std::max(1e-3f * std::abs(low), 0.5f);
  return {low - room, high + room, &palette};
}

}  // namespace fpmkit::viewer
