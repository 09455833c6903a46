#include "io/picture/colour_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

constexpr double half_turn = std::numbers::pi;

std::uint8_t srgb_value(double light) {
  light = std::clamp(light, 0.0, 1.0);
  return std::uint8_t(
      std::lround(255 * (light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055)));
}

/// From the polar form of Oklab (Ottosson, 2020), in which equal steps look equal. What sRGB cannot show loses chroma.
Rgb from_oklch(double lightness, double chroma, double hue_degrees) {
  const auto cube = [](double x) { return x * x * x; };
  for (;; chroma *= 0.99) {
    const double a = chroma * std::cos(hue_degrees * half_turn / 180),
                 b = chroma * std::sin(hue_degrees * half_turn / 180);
    const double l = cube(lightness + 0.3963377774 * a + 0.2158037573 * b);
    const double m = cube(lightness - 0.1055613458 * a - 0.0638541728 * b);
    const double s = cube(lightness - 0.0894841775 * a - 1.2914855480 * b);
    const std::array light{4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
                           -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
                           -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s};
    if (std::ranges::min(light) > -1e-4 && std::ranges::max(light) < 1 + 1e-4)
      return {srgb_value(light[0]), srgb_value(light[1]), srgb_value(light[2])};
  }
}

Rgb grey(double t) {
  const auto value = std::uint8_t(std::lround(255 * t));
  return {value, value, value};
}

Rgb ocean(double t) { return from_oklch(std::lerp(0.27, 0.93, t), 0.11 + 0.07 * t * t, std::lerp(305, 100, t)); }

Rgb ember(double t) {
  return from_oklch(std::lerp(0.08, 0.98, t), 0.03 + 0.16 * std::sin(half_turn * t), std::lerp(275, 470, t));
}

Rgb balance(double t) {
  const double away = std::abs(2 * t - 1);
  return from_oklch(0.97 - 0.55 * away, 0.16 * std::sin(2 * away), t < 0.5 ? 255 : 25);
}

/// Light in the middle and dark where it wraps, through blue on one side and red on the other.
Rgb wheel(double t) {
  const double away = std::abs(2 * t - 1);
  return from_oklch(0.92 - 0.62 * away, 0.07 * away + 0.09 * std::sin(half_turn * away),
                    t < 0.5 ? std::lerp(220, 325, away) : std::lerp(70, -35, away));
}

ColourMap tabulated(std::string_view name, Rgb (*colour_at)(double), bool cyclic = false) {
  ColourMap map{name, cyclic};
  for (int i = 0; i < 256; ++i) map.colours[i] = colour_at(i / 255.0);
  return map;
}

}  // namespace

int ColourMap::index(float value, Contrast contrast) const {
  const float period = contrast.high - contrast.low;
  if (cyclic && period > 0) value -= period * std::floor((value - contrast.low) / period);
  return int(255.99f * contrast.level(value));
}

std::span<const ColourMap> colour_maps() {
  static const std::array maps{tabulated("grey", grey), tabulated("ocean", ocean), tabulated("ember", ember),
                               tabulated("balance", balance), tabulated("wheel", wheel, true)};
  return maps;
}

const ColourMap& colour_map(std::string_view name) {
  std::vector<std::string_view> names;
  for (const ColourMap& map : colour_maps()) {
    if (map.name == name) return map;
    names.push_back(map.name);
  }
  throw Error(fmt::format("there is no colour map \"{}\"; give {}", name, fmt::join(names, "|")));
}

Image<Rgb> paint(const Image<float>& values, Contrast contrast, const ColourMap& map) {
  Image<Rgb> picture(values.extent);
  std::ranges::transform(values.pixels, picture.pixels.begin(), [&](float value) { return map(value, contrast); });
  return picture;
}

std::uint8_t natural_value(float level) {
  constexpr int steps = 2047;
  static const auto table = [] {
    std::array<std::uint8_t, steps + 1> values{};
    for (int i = 0; i <= steps; ++i) values[i] = srgb_value(double(i) * i / steps / steps);
    return values;
  }();
  return table[int(std::rint(level * steps))];
}

Image<Rgb> paint_naturally(std::span<const Image<float>> amplitudes, Contrast contrast) {
  Image<Rgb> picture(amplitudes[0].extent);
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const auto value = [&](int channel) { return natural_value(contrast.level(amplitudes[channel].pixels[i])); };
    picture.pixels[i] = {value(0), value(1), value(2)};
  }
  return picture;
}

}  // namespace fpmkit
