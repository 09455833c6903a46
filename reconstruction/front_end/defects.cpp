#include "reconstruction/front_end/defects.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "reconstruction/core/statistics.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"
#include "reconstruction/front_end/dark_frame.hpp"

namespace fpmkit {
namespace {

constexpr int dark_witnesses = 8, bright_witnesses = 4, least_strip_rows = 64;
/// An opening reads two pixels away.
constexpr int halo = 2;
/// The expected range of eight Gaussian samples.
constexpr float range_sigmas = 2.85f;

/// Each pixel's range over some frames.
struct Envelope {
  Image<float> lowest, highest;
};

Envelope envelope_of(const FrameSource& source, std::span<const int> frames, Region region) {
  Envelope envelope{Image<float>(region.extent(), FLT_MAX), Image<float>(region.extent(), -FLT_MAX)};
  for (const int frame : frames) {
    const Image<float> image = read_above_dark(source, frame, region);
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      envelope.lowest.pixels[i] = smaller(image.pixels[i], envelope.lowest.pixels[i]);
      envelope.highest.pixels[i] = larger(image.pixels[i], envelope.highest.pixels[i]);
    }
  }
  return envelope;
}

float typical_noise(const Envelope& dark, PixelType type) {
  std::vector<float> ranges;
  for (std::size_t i = 0; i < dark.lowest.pixels.size(); i += 37) {
    ranges.push_back(larger(dark.highest.pixels[i] - dark.lowest.pixels[i], 0.f));
  }
  return larger(median(ranges) / range_sigmas, type == PixelType::uint16 ? 0.5f : 0.f);
}

/// The neighbours that share a good part of a pixel's departure from the background.
std::vector<Index> companions(const Image<float>& image, Index pixel, float background) {
  const float departure = image(pixel.row, pixel.column) - background;
  std::vector<Index> sharing;
  for (int i = 0; i < Defect::neighbours; ++i) {
    const int row = pixel.row + Defect::neighbour(i).row, column = pixel.column + Defect::neighbour(i).column;
    if (whole(image.extent).contains(row, column) && (image(row, column) - background) / departure > 0.25f) {
      sharing.push_back({row, column});
    }
  }
  return sharing;
}

/// Whether a pixel stands out alone or in a pair. Dust also shines under every LED, but the objective spreads it.
bool is_sharp(const Image<float>& image, Index pixel, float background) {
  const std::vector<Index> sharing = companions(image, pixel, background);
  return sharing.empty() || (sharing.size() == 1 && companions(image, sharing[0], background).size() <= 1);
}

std::vector<Index> search_strip(const FrameSource& source, std::span<const int> by_slope, Region strip) {
  const int top = larger(strip.row - halo, 0);
  const Region read{top, 0, smaller(strip.end_row() + halo, source.info().microscope.frame.rows) - top, strip.columns};
  const Envelope dark = envelope_of(source, by_slope.last(dark_witnesses), read);
  const Image<float> bright = envelope_of(source, by_slope.first(bright_witnesses), read).highest;
  const Image<float> floor = cpu_operators().morph(dark.lowest, Morphology::opening, 1);
  const Image<float> ceiling = cpu_operators().morph(bright, Morphology::closing, 1);
  const float noise = typical_noise(dark, source.info().pixel_type);

  std::vector<Index> found;
  for (int row = strip.row - top; row < strip.end_row() - top; ++row) {
    for (int column = 0; column < strip.columns; ++column) {
      const float base = floor(row, column), excess = dark.lowest(row, column) - base;
      const float range = dark.highest(row, column) - dark.lowest(row, column), light = ceiling(row, column) - base;
      const bool hot = excess > 6 * noise && excess > 2 * range && range >= 0;
      const bool dead = light > 20 * noise && bright(row, column) - base < 0.05f * light + 5 * noise;
      if ((hot && is_sharp(dark.lowest, {row, column}, base)) ||
          (dead && is_sharp(bright, {row, column}, ceiling(row, column)))) {
        found.push_back({top + row, column});
      }
    }
  }
  return found;
}

std::pair<int, int> row_major(Index pixel) { return {pixel.row, pixel.column}; }

}  // namespace

std::vector<Defect> find_defects(const FrameSource& source) {
  const Microscope& microscope = source.info().microscope;
  if (microscope.leds.size() < dark_witnesses) return {};
  std::vector<int> by_slope(microscope.leds.size());
  std::iota(by_slope.begin(), by_slope.end(), 0);
  std::ranges::stable_sort(by_slope, {}, [&](int frame) { return length(microscope.leds[frame].direction()); });

  const Extent frame = microscope.frame;
  const int strip_rows = larger(least_strip_rows, source.info().rows_per_block);
  std::vector<std::vector<Index>> strips(divide_up(frame.rows, strip_rows));
  tbb::parallel_for(0, int(strips.size()), [&](int i) {
    const int top = i * strip_rows;
    strips[i] = search_strip(source, by_slope, {top, 0, smaller(strip_rows, frame.rows - top), frame.columns});
  });
  std::vector<Index> pixels;
  for (const std::vector<Index>& strip : strips) pixels.append_range(strip);

  std::vector<Defect> defects;
  for (const Index pixel : pixels) {
    Defect& defect = defects.emplace_back(Defect{pixel});
    for (int i = 0; i < Defect::neighbours; ++i) {
      const Index other{pixel.row + Defect::neighbour(i).row, pixel.column + Defect::neighbour(i).column};
      if (!std::ranges::binary_search(pixels, row_major(other), {}, row_major)) defect.sound_neighbours |= 1u << i;
    }
  }
  return defects;
}

std::vector<Defect> defects_within(const std::vector<Defect>& defects, Region region) {
  const auto from_row = [&](int row) {
    return std::ranges::lower_bound(defects, row, {}, [](const Defect& defect) { return defect.pixel.row; });
  };
  std::vector<Defect> within;
  std::copy_if(from_row(region.row), from_row(region.end_row()), std::back_inserter(within),
               [&](const Defect& defect) { return region.contains(defect.pixel.row, defect.pixel.column); });
  return within;
}

}  // namespace fpmkit
