#include "app/pipeline/preview/full_picture.hpp"

#include <algorithm>

#include "app/pipeline/preview/lettering.hpp"
#include "app/pipeline/preview/scale_bar.hpp"
#include "app/pipeline/preview/views.hpp"
#include "io/result/layout.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {
namespace {

constexpr Rgb white{255, 255, 255}, black{};

Image<float> read_strip(const ResultSource& result, Quantity quantity, int channel, Region strip, bool sharpen) {
  if (!sharpen) return result.image(quantity, channel, strip);
  // With the rows that the mask reaches, so that the strips join without a seam.
  const Sharpening mask{sharpening_amount};
  const int reach = int(std::ceil(3 * mask.sigma_px));
  const int first = std::max(strip.row - reach, 0), end = std::min(strip.end_row() + reach, result.extent().rows);
  const Image<float> sharp =
      cpu_operators().sharpen(result.image(quantity, channel, {first, 0, end - first, strip.columns}), mask);
  Image<float> values(strip.extent());
  std::copy_n(&sharp(strip.row - first, 0), values.pixels.size(), values.pixels.begin());
  return values;
}

/// A labelled bar on a black plate, in a bottom corner. Its lettering grows with the picture.
struct Key {
  std::string label;
  std::vector<Rgb> bar;  ///< a colour for each pixel of its length
  bool on_the_right = true;

  void draw(Image<Rgb>& strip, int first_row, Extent picture) const {
    const int dot = std::max(1, std::min(picture.columns, 2 * picture.rows) / 350), margin = 3 * dot;
    const Extent text = text_extent(label, dot);
    const Extent plate{text.rows + 4 * margin, std::max(int(bar.size()), text.columns) + 2 * margin};
    const Index corner{picture.rows - margin - plate.rows - first_row,
                       on_the_right ? picture.columns - margin - plate.columns : margin};
    fill(strip, {corner.row, corner.column, plate.rows, plate.columns}, black);
    const auto centred = [&](int width) { return corner.column + (plate.columns - width) / 2; };
    draw_text(strip, {corner.row + margin, centred(text.columns - dot)}, label, white, dot);
    for (int i = 0; i < std::ssize(bar); ++i)
      fill(strip, {corner.row + text.rows + 2 * margin, centred(int(bar.size())) + i, margin, 1}, bar[i]);
  }
};

Key scale_key(const Report& report) {
  const ScaleBar bar = choose_scale_bar(report.extent.columns * report.pixel_size_m);
  return {bar.label, std::vector(std::lround(bar.length_m / report.pixel_size_m), white)};
}

Key phase_key(Extent picture, Contrast phase_rad, const ColourMap& map) {
  std::vector<Rgb> ramp(picture.columns / 6);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = map.colours[i * map.colours.size() / ramp.size()];
  return {fmt::format("{:.2f} RAD", phase_rad.high - phase_rad.low), ramp, false};
}

}  // namespace

Drawing draw_full_picture(const ResultSource& result, const ExportSettings& settings) {
  const Quantity quantity = settings.shown;
  const ColourMap& map = colour_map(settings.colour_map);
  const bool is_phase = quantity == Quantity::phase, natural = !is_phase && result.channel_count() > 1;
  const Contrast contrast = natural                  ? natural_contrast(result)
                            : is_phase && map.cyclic ? Contrast{-pi, pi}
                                                     : robust_contrast(result, quantity, main_channel(result));
  std::vector<Key> keys;
  if (settings.scale_bar && is_phase) keys.push_back(phase_key(result.extent(), contrast, map));
  if (settings.scale_bar) keys.push_back(scale_key(result.reports()[0]));

  const auto draw = [=, &result, &map, sharpen = settings.sharpen](Region region) {
    const auto values = [&](int channel) { return read_strip(result, quantity, channel, region, sharpen); };
    Image<Rgb> strip = natural ? paint_naturally(std::array{values(0), values(1), values(2)}, contrast)
                               : paint(values(main_channel(result)), contrast, map);
    for (const Key& key : keys) key.draw(strip, region.row, result.extent());
    return strip;
  };
  return {result.extent(), !natural && map.name == "grey", result.reports()[0].pixel_size_m, draw};
}

}  // namespace fpmkit
