#include "app/pipeline/report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/pipeline/report/markup.hpp"
#include "reconstruction/physics/zernike.hpp"

namespace fpmkit::html {
namespace {

constexpr double side = 360;
constexpr const char *accent = "#1769aa", *faint = "#dfe3e8", *muted = "#66707b";

std::string svg(const char* title, const std::string& shapes) {
  return fmt::format(R"(<svg viewBox="0 0 {0} {0}" role="img" aria-label="{1}" font-size="11" fill="{2}">{3}</svg>)",
                     side, title, muted, shapes);
}

std::string line(Point from, Point to, const char* stroke) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}"/>)", from.column, from.row, to.column,
                     to.row, stroke);
}

std::string circle(Point centre, double radius, const std::string& fill, const char* stroke,
                   const std::string& tip = "") {
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}" stroke="{}">{}</circle>)", centre.column,
                     centre.row, radius, fill, stroke, tip.empty() ? "" : "<title>" + tip + "</title>");
}

std::string label(Point place, const char* anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", place.column, place.row, anchor,
                     text);
}

/// The least of 1, 2 or 5 times a power of ten that divides a span into at most six parts.
double tick_step(double span) {
  const double least = span / 6, decade = std::pow(10, std::floor(std::log10(least)));
  return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

}  // namespace

std::string led_figure(const Report& report) {
  const std::vector<Point>&found = report.illumination_na, &stated = report.evidence.stated_illumination_na;
  if (found.empty()) return "";
  const double na = report.optics.numerical_aperture;
  double widest = na;
  for (const std::vector<Point>* directions : {&found, &stated}) {
    for (const Point p : *directions) widest = std::max({widest, std::abs(p.row), std::abs(p.column)});
  }
  const double scale = 0.45 * side / widest, marker = std::clamp(70 / std::sqrt(double(found.size())), 1.5, 8.0);
  const Point axis{side / 2, side / 2};
  const Contrast residuals{0, robust_contrast(report.residual_per_led).high};
  const ColourMap& map = colour_map("ocean");

  std::string shapes = line({axis.row, 0}, {axis.row, side}, faint) +
                       line({0, axis.column}, {side, axis.column}, faint) + circle(axis, na * scale, "#e8f1fa", accent);
  for (std::size_t i = 0; i < stated.size(); ++i) {
    shapes += line(axis + scale * stated[i], axis + scale * found[i], "#aab2bb");
    shapes += circle(axis + scale * stated[i], marker, "none", "#aab2bb");
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    const float residual = report.residual_per_led[i];
    const bool used = !std::isnan(residual);
    shapes += circle(axis + scale * found[i], 0.75 * marker, used ? hex(map(residual, residuals)) : "white",
                     used ? "none" : "#d1342f",
                     fmt::format("frame {}: NA ({:.4f}, {:.4f}), {}", i, found[i].row, found[i].column,
                                 used ? fmt::format("residual {:.3g}", residual) : "not used"));
  }
  return figure(
      svg("LED map", shapes),
      fmt::format("<b>LEDs</b> {}as used (dots), round the aperture of NA {:.3g}. Red rings were not used. Rows "
                  "run down. Residual: {}",
                  stated.empty() ? "" : "as stated (grey rings) and ", na,
                  colour_key(map, "0", fmt::format("{:.2g}", residuals.high))));
}

std::string convergence_figure(const Report& report) {
  const std::vector<float>& residuals = report.residual_per_sweep;
  const auto is_plottable = [](float value) { return std::isfinite(value) && value >= 0; };
  if (residuals.empty() || !std::ranges::all_of(residuals, is_plottable)) return "";
  const int sweeps = int(residuals.size());
  const double highest = std::max(double{std::ranges::max(residuals)}, 1e-6), step = tick_step(highest);
  const int steps = int(std::ceil(highest / step));
  constexpr double left = 52, right = side - 16, top = 18, bottom = side - 42;
  const auto place = [&](double sweep, double value) {
    return Point{std::lerp(bottom, top, value / (steps * step)), std::lerp(left, right, sweep / sweeps)};
  };

  std::string shapes = label({side - 8, (left + right) / 2}, "middle", "sweep");
  for (int i = 0; i <= steps; ++i) {
    shapes += line(place(0, i * step), place(sweeps, i * step), i == 0 ? muted : faint);
    shapes += label(place(0, i * step) + Point{4, -6}, "end", fmt::format("{:.3g}", i * step));
  }
  for (int sweep = 0; sweep <= sweeps; sweep += int(std::ceil(tick_step(sweeps))))
    shapes += label(place(sweep, 0) + Point{16, 0}, "middle", fmt::to_string(sweep));
  for (int i = 0; i < sweeps; ++i) {
    const Point point = place(i + 1, residuals[i]);
    if (i > 0) shapes += line(place(i, residuals[i - 1]), point, accent);
    shapes += circle(point, 2.5, accent, "none", fmt::format("sweep {}: {:.4g}", i + 1, residuals[i]));
  }
  return figure(svg("Convergence", shapes),
                "<b>Convergence.</b> The RMS error of the predicted amplitudes, over the RMS of the measured ones.");
}

std::string pupil_figure(const Report& report) {
  if (report.tiles.empty()) return "";
  const Extent grid = report.tile_grid;
  const TileResult& tile = report.tiles[Extent{grid.rows / 2, grid.columns}.area() + grid.columns / 2];
  const std::vector<Complex>& pupil = tile.pupil.pixels;
  if (pupil.empty()) return "";

  // Measured from the circular mean, which keeps the wrap away from the bulk of the pupil.
  const Complex mean = std::accumulate(pupil.begin(), pupil.end(), Complex{});
  const auto phase_rad = [&](Complex value) { return argument(times_conjugate(value, mean)); };
  float reach_rad = 0.1f;
  for (const Complex value : pupil) {
    if (power(value) > 0) reach_rad = std::max(reach_rad, std::abs(phase_rad(value)));
  }
  const bool wraps = reach_rad > 3;
  if (wraps) reach_rad = pi;
  const ColourMap& map = colour_map(wraps ? "wheel" : "balance");
  Image<Rgb> picture(tile.pupil.extent);
  std::ranges::transform(pupil, picture.pixels.begin(), [&](Complex value) {
    return power(value) > 0 ? map(phase_rad(value), {-reach_rad, reach_rad}) : Rgb{223, 227, 232};
  });

  double squares = 0;
  for (std::size_t term = zernike::oblique_astigmatism; term < tile.zernike_rad.size(); ++term)
    squares += term == zernike::defocus ? 0 : std::pow(tile.zernike_rad[term], 2);
  return figure(fmt::format(R"(<img class="pupil" alt="Pupil" src="{}">)", data_url(picture)),
                fmt::format("<b>Pupil</b> at the field's centre: {:.1f} µm of defocus, and {:.2f} rad RMS of other "
                            "aberrations. Phase: {}",
                            tile.defocus_m * 1e6, std::sqrt(squares),
                            colour_key(map, fmt::format("−{:.2f}", reach_rad), fmt::format("{:.2f} rad", reach_rad))));
}

}  // namespace fpmkit::html
