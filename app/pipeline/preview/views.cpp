#include "app/pipeline/preview/views.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/result/layout.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {
namespace {

constexpr int largest_whole_side = 768, reduced_side = 640, most_taps = 3;

/// The i-th of `count` places spread evenly over a length.
int spread(int i, int count, int length) { return int((2 * std::int64_t{i} + 1) * length / count / 2); }

/// Each pixel is the mean of a few evenly spread samples.
Image<float> thumbnail(const ResultSource& result, Quantity quantity, int channel, const View& view) {
  const Region region = view.region;
  const int taps = std::min(divide_up(region.columns, view.panel.columns), most_taps);
  const Extent samples{view.panel.rows * taps, view.panel.columns * taps};
  std::vector<int> columns(samples.columns);
  for (int i = 0; i < samples.columns; ++i) columns[i] = spread(i, samples.columns, region.columns);

  Image<float> means(view.panel);
  tbb::parallel_for(0, view.panel.rows, [&](int row) {
    std::vector<float> line(region.columns);
    for (int tap = 0; tap < taps; ++tap) {
      const int from = region.row + spread(row * taps + tap, samples.rows, region.rows);
      result.read(quantity, channel, {from, region.column, 1, region.columns}, line);
      for (int i = 0; i < samples.columns; ++i) {
        if (const float value = line[columns[i]]; std::isfinite(value))
          means(row, i / taps) += value / float(taps * taps);
      }
    }
  });
  return means;
}

/// As amplitude and interpolated, so that the result is compared with the best that the frame alone could show.
Image<float> raw_view(const Report& report, const View& view) {
  Image<float> frame = report.evidence.raw_frame;
  for (float& value : frame.pixels) value = std::isfinite(value) && value > 0 ? std::sqrt(value) : 0;
  const double shrink = double(frame.extent.rows) / report.extent.rows;
  const Resampling samples = Resampling::resizing(view.region.extent(), view.panel);
  // Output sample 0 lies at the centre of camera pixel 0.
  const Point corner{double(view.region.row), double(view.region.column)};
  const Resampling pixels{view.panel, shrink * (corner + samples.origin), shrink * samples.step};
  return cpu_operators().resample(frame, pixels,
                                  pixels.step.row > 1 ? Interpolation::bilinear : Interpolation::bicubic);
}

Image<Rgb> grey_picture(const Image<float>& values) {
  return paint(values, robust_contrast(values.pixels), colour_map("grey"));
}

/// Raw colours come in unequal strengths, so each is brought to the mean of its reconstruction.
void match_means(std::vector<Image<float>>& raw, const std::vector<Image<float>>& amplitudes) {
  for (std::size_t channel = 0; channel < raw.size(); ++channel) {
    const double gain =
        cpu_operators().statistics(amplitudes[channel]).mean() / cpu_operators().statistics(raw[channel]).mean();
    for (float& value : raw[channel].pixels) value *= float(gain);
  }
}

}  // namespace

std::vector<View> choose_views(Extent result) {
  const int side = std::max(result.rows, result.columns);
  // Enlarging by a whole factor keeps all pixels the same size.
  const double zoom =
      side <= largest_whole_side ? std::floor(1.0 * largest_whole_side / side) : 1.0 * reduced_side / side;
  const auto zoomed = [&](int length) { return std::max(1, int(std::lround(length * zoom))); };
  const Extent panel{zoomed(result.rows), zoomed(result.columns)};
  std::vector<View> views{{whole(result), panel}};
  if (zoom < 1) {
    views.push_back(
        {{(result.rows - panel.rows) / 2, (result.columns - panel.columns) / 2, panel.rows, panel.columns}, panel});
  }
  return views;
}

Panels draw_panels(const ResultSource& result, const View& view, const ColourMap& phase_map, bool sharpen) {
  const auto shown = [&](Quantity quantity, int channel) {
    const Image<float> values = thumbnail(result, quantity, channel, view);
    // The mask is a sample of the result wide, or a pixel of the panel where that is wider.
    const float sigma_px = std::max(float(view.panel.rows) / float(view.region.rows), 1.f);
    return sharpen ? cpu_operators().sharpen(values, {sharpening_amount, sigma_px}) : values;
  };
  std::vector<Image<float>> raw, amplitudes;
  for (const Report& report : result.reports()) {
    amplitudes.push_back(shown(Quantity::amplitude, int(amplitudes.size())));
    if (!report.evidence.raw_frame.pixels.empty()) raw.push_back(raw_view(report, view));
  }
  const Image<float> phase = shown(Quantity::phase, main_channel(result));
  Panels panels{.phase_rad = robust_contrast(phase.pixels)};
  panels.phase = paint(phase, panels.phase_rad, phase_map);

  const bool has_raw = raw.size() == amplitudes.size();
  if (result.channel_count() == 1) {
    panels.amplitude = grey_picture(amplitudes[0]);
    if (has_raw) panels.raw = grey_picture(raw[0]);
    return panels;
  }
  const Contrast contrast = natural_contrast(result);
  panels.amplitude = paint_naturally(amplitudes, contrast);
  match_means(raw, amplitudes);
  if (has_raw) panels.raw = paint_naturally(raw, contrast);
  return panels;
}

}  // namespace fpmkit
