#include "app/pipeline/summary.hpp"

#include <fmt/format.h>

#include "io/result/layout.hpp"

namespace fpmkit {
namespace {

using Lines = std::vector<std::string>;

Lines resolution(const Report& report) {
  const double wavelength_um = report.optics.wavelength_m * 1e6, na = report.optics.numerical_aperture;
  return {fmt::format("{:.3g} µm period at a synthetic NA of {:.3g} (the objective alone: {:.3g} µm at {:.3g})",
                      wavelength_um / report.synthetic_na, report.synthetic_na, wavelength_um / na, na)};
}

Lines measured(const Report& report) {
  const std::optional<double>& period_m = report.evidence.resolution_m;
  return period_m ? Lines{fmt::format("{:.3g} µm period, by ring correlation", *period_m * 1e6)} : Lines{};
}

Lines sweeps(const Report& report) { return {fmt::to_string(report.residual_per_sweep.size())}; }

Lines residual(const Report& report) {
  return report.residual_per_sweep.empty() ? Lines{} : Lines{fmt::format("{:.3g}", report.residual_per_sweep.back())};
}

Lines colour(const Report& report) {
  const std::optional<ColourMatch>& match = report.evidence.colour;
  if (!match) return {};
  return {fmt::format("moved by ({:.2f}, {:.2f}) pixels, with a gain of {:.3g}", match->shift_px.row,
                      match->shift_px.column, match->gain)};
}

Lines calibration(const Report& report) {
  return report.evidence.calibration ? report.evidence.calibration->notes : Lines{};
}

}  // namespace

std::vector<Fact> summarise(std::span<const Report> reports) {
  const Report& first = reports.front();
  std::vector<Fact> facts{{"device", first.device},
                          {"size", fmt::format("{} x {} pixels of {:.3g} µm{}", first.extent.rows, first.extent.columns,
                                               first.pixel_size_m * 1e6, reports.size() > 1 ? ", in colour" : "")}};
  for (const auto& [label, lines_of] : {std::pair{"resolution", &resolution},
                                        {"measured", &measured},
                                        {"sweeps", &sweeps},
                                        {"residual", &residual},
                                        {"colour", &colour},
                                        {"calibration", &calibration}}) {
    for (std::size_t channel = 0; channel < reports.size(); ++channel) {
      for (const std::string& line : lines_of(reports[channel]))
        facts.push_back({label, reports.size() > 1 ? fmt::format("{}: {}", colour_names.at(channel), line) : line});
    }
  }
  return facts;
}

}  // namespace fpmkit
