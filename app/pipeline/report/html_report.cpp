#include "app/pipeline/report/html_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/pipeline/preview/scale_bar.hpp"
#include "app/pipeline/preview/views.hpp"
#include "app/pipeline/report/charts.hpp"
#include "app/pipeline/report/markup.hpp"
#include "app/pipeline/summary.hpp"
#include "io/ome/planes.hpp"
#include "io/result/layout.hpp"

namespace fpmkit {
namespace {

using html::escaped;

constexpr const char* style = R"(
body { margin: 0 auto; max-width: 1400px; padding: 28px; font: 15px/1.45 system-ui, sans-serif; color: #1c232b; background: #fff }
h1 { margin: 0; font-size: 28px; overflow-wrap: anywhere }
h2 { margin: 36px 0 14px; padding-bottom: 6px; font-size: 19px; border-bottom: 1px solid #dfe3e8 }
p, figcaption, th, td + td { color: #66707b }
p { margin: 4px 0 10px }
b { color: #1c232b; font-weight: 600 }
.row { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 18px; margin-bottom: 18px }
figure { margin: 0; break-inside: avoid }
figcaption { margin-top: 6px; font-size: 13px }
img, svg { display: block; width: 100% }
svg, .pupil { border: 1px solid #dfe3e8; box-sizing: border-box }
.pupil { image-rendering: pixelated }
.picture { position: relative }
.bar { position: absolute; right: 3%; bottom: 10px; padding: 1px 0; border-bottom: 4px solid #fff; outline: 1px solid #000;
  background: #000b; color: #fff; font-size: 12px; text-align: center; white-space: nowrap }
.key { white-space: nowrap }
.key img { display: inline-block; width: 90px; height: 10px; margin: 0 5px }
table { border-collapse: collapse }
th, td { padding: 2px 24px 2px 0; text-align: left; vertical-align: top; font-weight: 400 }
@media (max-width: 720px) { .row { grid-template-columns: 1fr } }
)";

std::string table_row(const std::string& label, const std::string& text, const std::string& remark = "") {
  return fmt::format("<tr><th>{}</th><td>{}</td><td>{}</td></tr>\n", escaped(label), escaped(text), escaped(remark));
}

std::string summary_table(const ResultSource& result) {
  std::string rows, label;
  for (const Fact& fact : summarise(result.reports()))
    rows += table_row(std::exchange(label, fact.label) == fact.label ? "" : fact.label, fact.text);
  return "<table>" + rows + "</table>\n";
}

std::string pictures(const ResultSource& result, const View& view, bool sharpen) {
  const ColourMap& phase_map = colour_map("ocean");
  const Panels panels = draw_panels(result, view, phase_map, sharpen);
  const double width_m = view.region.columns * result.reports()[0].pixel_size_m;
  const ScaleBar bar = choose_scale_bar(width_m);
  const auto shown = [&](const Image<Rgb>& picture, const char* name, const std::string& remark) {
    return html::figure(
        fmt::format(
            R"(<div class="picture"><img alt="{}" src="{}"><div class="bar" style="width: {:.2f}%">{}</div></div>)",
            name, html::data_url(picture), 100 * bar.length_m / width_m, bar.label),
        fmt::format("<b>{}</b> {}", name, remark));
  };
  const std::string raw =
      panels.raw.pixels.empty() ? "" : shown(panels.raw, "Raw frame", "lit from nearest the axis, and interpolated");
  const std::string phase_key = html::colour_key(phase_map, fmt::format("{:.2f}", panels.phase_rad.low),
                                                 fmt::format("{:.2f} rad", panels.phase_rad.high));
  return fmt::format(R"(<p>{}, {:.3g} mm wide</p><div class="row">{}{}{}</div>)",
                     view.region == whole(result.extent()) ? "The whole field" : "Its centre", width_m * 1e3, raw,
                     shown(panels.amplitude, "Amplitude", sharpen ? "sharpened" : ""),
                     shown(panels.phase, "Phase", (result.channel_count() > 1 ? "in green: " : "") + phase_key));
}

std::string solve_section(const Report& report, const std::string& title) {
  const Optics& optics = report.optics;
  return fmt::format(
      R"(<h2>{}</h2><p>{} LEDs at {:.0f} nm, {:g}× at NA {:.3g}, camera pixels of {:.3g} µm, {} × {} tiles)"
      R"(</p><div class="row">{}{}{}</div>)",
      title, report.illumination_na.size(), optics.wavelength_m * 1e9, optics.magnification, optics.numerical_aperture,
      optics.camera_pixel_m * 1e6, report.tile_grid.rows, report.tile_grid.columns, html::pupil_figure(report),
      html::led_figure(report), html::convergence_figure(report));
}

std::string settings_table(const ResultSource& result) {
  std::string rows;
  for (const OptionSpec& option : option_table()) {
    std::vector<std::string> values;
    for (const Report& report : result.reports()) values.push_back(option.format(report.settings));
    if (std::ranges::count(values, values[0]) == std::ssize(values)) values.resize(1);
    rows += table_row(std::string(option.key), fmt::to_string(fmt::join(values, " / ")), std::string(option.help));
  }
  return "<table>" + rows + "</table>\n";
}

}  // namespace

std::string html_report(const ResultSource& result, bool sharpen, const Progress& progress) {
  std::string page = fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1><p>A Fourier ptychographic reconstruction, reported by fpmkit {2}</p>
{3}<h2>Before and after</h2>
)",
                                 escaped(title_of(result)), style, program_version(), summary_table(result));

  const std::vector<View> views = choose_views(result.extent());
  for (std::size_t i = 0; i < views.size(); ++i) {
    progress.update("writing", double(i) / double(views.size()));
    page += pictures(result, views[i], sharpen);
  }
  for (int channel = 0; channel < result.channel_count(); ++channel) {
    const std::string light = result.channel_count() > 1 ? fmt::format(" in {}", colour_names.at(channel)) : "";
    page += solve_section(result.reports()[channel], "The solve" + light);
  }
  progress.update("writing", 1);
  return page + "<h2>Settings</h2>" + settings_table(result) + "</body></html>\n";
}

}  // namespace fpmkit
