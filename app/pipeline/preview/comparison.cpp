#include "app/pipeline/preview/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/pipeline/preview/lettering.hpp"
#include "app/pipeline/preview/views.hpp"

namespace fpmkit {
namespace {

constexpr int panels_per_row = 3, gap_px = 8;
constexpr Rgb background{32, 32, 32}, label_colour{255, 255, 255};

struct Labelled {
  std::string label;
  Image<Rgb> picture;
};

Image<Rgb> lay_out(const std::vector<Labelled>& panels, Extent extent) {
  int width = extent.columns;
  for (const Labelled& panel : panels) width = std::max(width, text_extent(panel.label).columns);
  const int label_rows = text_extent("").rows + gap_px;
  const Extent cell{label_rows + extent.rows + gap_px, width + gap_px};

  const int rows = int(panels.size()) / panels_per_row;
  Image<Rgb> sheet({gap_px + rows * cell.rows, gap_px + panels_per_row * cell.columns}, background);
  for (int i = 0; i < std::ssize(panels); ++i) {
    const Index corner{gap_px + i / panels_per_row * cell.rows, gap_px + i % panels_per_row * cell.columns};
    draw_text(sheet, corner, panels[i].label, label_colour);
    const Image<Rgb>& picture = panels[i].picture;
    for (int row = 0; row < picture.extent.rows; ++row)
      std::copy_n(&picture(row, 0), picture.extent.columns, &sheet(corner.row + label_rows + row, corner.column));
  }
  return sheet;
}

}  // namespace

Image<Rgb> draw_comparison(const ResultSource& result, bool sharpen) {
  const std::vector<View> views = choose_views(result.extent());
  std::vector<Labelled> panels;
  for (const View& view : views) {
    auto [raw, amplitude, phase, phase_rad] = draw_panels(result, view, colour_map("grey"), sharpen);
    const char* const part = view.region == whole(result.extent()) ? "FRAME" : "CENTRE";
    const double width_mm = view.region.columns * result.reports()[0].pixel_size_m * 1e3;
    panels.push_back({fmt::format("RAW {}, {:.3g} MM WIDE", part, width_mm), std::move(raw)});
    panels.push_back({"AMPLITUDE", std::move(amplitude)});
    panels.push_back({fmt::format("PHASE, RANGE {:.2f} RAD", phase_rad.high - phase_rad.low), std::move(phase)});
  }
  return lay_out(panels, views[0].panel);
}

}  // namespace fpmkit
