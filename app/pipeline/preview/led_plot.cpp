#include "app/pipeline/preview/led_plot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/pipeline/preview/lettering.hpp"

namespace fpmkit {
namespace {

constexpr int side = 900, legend_rows = 40;
constexpr Rgb paper{255, 255, 255}, faint{205, 205, 205}, stated_ink{110, 110, 110}, found_ink{213, 94, 0},
    aperture_ink{0, 114, 178};

struct Canvas {
  Image<Rgb> picture{{side + legend_rows, side}, paper};

  void ink(int row, int column, Rgb colour, double cover) {
    if (!whole(picture.extent).contains(row, column) || cover <= 0) return;
    Rgb& pixel = picture(row, column);
    const auto mix = [&](std::uint8_t under, std::uint8_t over) {
      return std::uint8_t(std::lerp(under, over, std::min(cover, 1.0)));
    };
    pixel = {mix(pixel.red, colour.red), mix(pixel.green, colour.green), mix(pixel.blue, colour.blue)};
  }

  /// Covers what lies between two radii, with soft edges.
  void ring(Point centre, double inner, double outer, Rgb colour) {
    for (int row = int(centre.row - outer) - 1; row <= centre.row + outer + 1; ++row) {
      for (int column = int(centre.column - outer) - 1; column <= centre.column + outer + 1; ++column) {
        const double radius = distance(centre, {double(row), double(column)});
        ink(row, column, colour, std::min(outer - radius, radius - inner) + 0.5);
      }
    }
  }

  void dot(Point centre, double radius, Rgb colour) { ring(centre, -1, radius, colour); }

  void line(Point from, Point to, Rgb colour) {
    const int steps = 1 + int(distance(from, to));
    for (int i = 0; i <= steps; ++i) dot(from + double(i) / steps * (to - from), 0.5, colour);
  }
};

}  // namespace

Image<Rgb> plot_leds(const Microscope& stated, const Microscope& found) {
  const double na = found.optics.numerical_aperture;
  double widest = na;
  for (const Microscope* microscope : {&stated, &found}) {
    for (const Led& led : microscope->leds)
      widest = std::max({widest, std::abs(led.direction().row), std::abs(led.direction().column)});
  }
  const double pixels_per_na = 0.46 * side / widest,
               marker = std::clamp(110 / std::sqrt(double(found.leds.size())), 2.0, 8.0);
  const Point axis{legend_rows + side / 2.0, side / 2.0};
  const auto place = [&](const Led& led) { return axis + pixels_per_na * led.direction(); };

  Canvas canvas;
  canvas.line({axis.row, 0}, {axis.row, side}, faint);
  canvas.line({legend_rows, axis.column}, {legend_rows + side, axis.column}, faint);
  canvas.ring(axis, na * pixels_per_na - 1, na * pixels_per_na + 1, aperture_ink);
  for (std::size_t i = 0; i < found.leds.size(); ++i) canvas.line(place(stated.leds[i]), place(found.leds[i]), faint);
  for (const Led& led : stated.leds) canvas.ring(place(led), marker - 0.6, marker + 0.6, stated_ink);
  for (const Led& led : found.leds)
    canvas.dot(place(led), 0.65 * marker * std::sqrt(std::min(led.brightness, 4.0)), found_ink);

  canvas.ring({21, 30}, 6.4, 7.6, stated_ink);
  draw_text(canvas.picture, {14, 46}, "STATED", stated_ink);
  canvas.dot({21, 160}, 5, found_ink);
  draw_text(canvas.picture, {14, 174}, "FOUND", found_ink);
  draw_text(canvas.picture, {14, 274}, fmt::format("APERTURE NA {:.4f}", na), aperture_ink);
  draw_text(canvas.picture, {14, 560}, "ROWS DOWN, COLUMNS RIGHT", stated_ink);
  return canvas.picture;
}

}  // namespace fpmkit
