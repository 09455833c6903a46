#include "app/viewer/imaging/views.hpp"

#include <algorithm>

#include "reconstruction/core/crop.hpp"
#include "reconstruction/core/regions.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit::viewer {
namespace {

using Result = std::shared_ptr<const ResultSource>;

/// A region with its surround, as far as the image has one.
struct Padded {
  Padded(Region region, int reach, Extent image)
      : outer(with_surround(region, reach, image)),
        inner{region.row - outer.row, region.column - outer.column, region.rows, region.columns} {}
  Region outer, inner;  ///< in the image, and in `outer`
};

Image<Complex> field_of(const ResultSource& result, int channel, Region region) {
  const Image<float> amplitude = result.image(Quantity::amplitude, channel, region);
  const Image<float> phase = result.image(Quantity::phase, channel, region);
  Image<Complex> field(region.extent());
  for (std::size_t i = 0; i < field.pixels.size(); ++i)
    field.pixels[i] = scaled(phasor(phase.pixels[i]), amplitude.pixels[i]);
  return field;
}

/// The field interferes with a copy of itself, sheared along the diagonal and a quarter of a wave behind.
Layer dic(const Result& result, int channel) {
  const auto read = [=](int, Region region) {
    const auto [outer, inner] = Padded(region, 1, result->extent());
    const Image<float> amplitude = result->image(Quantity::amplitude, channel, outer);
    const Image<float> phase = result->image(Quantity::phase, channel, outer);
    Image<float> intensity(region.extent());
    for (int row = inner.row; row < inner.end_row(); ++row) {
      const int up = std::max(row - 1, 0), down = std::min(row + 1, outer.rows - 1);
      for (int column = inner.column; column < inner.end_column(); ++column) {
        const int left = std::max(column - 1, 0), right = std::min(column + 1, outer.columns - 1);
        const float a = amplitude(down, right), b = amplitude(up, left);
        intensity(row - inner.row, column - inner.column) =
            (a * a + b * b) / 2 + a * b * std::sin(phase(down, right) - phase(up, left));
      }
    }
    return intensity;
  };
  return {result->extent(), 1, 1, read};
}

/// The amplitude that passes a soft stop as wide as the objective's aperture.
Layer dark_field(const Result& result, int channel) {
  const Report& report = result->reports()[channel];
  // A Gaussian of this width passes half of the amplitude at the aperture's rim.
  const double sigma_px =
      0.1874 * report.optics.wavelength_m / (report.optics.numerical_aperture * report.pixel_size_m);
  const Filter blur = gaussian_filter(std::isfinite(sigma_px) ? float(std::clamp(sigma_px, 0.5, 4.0)) : 2);
  const auto read = [=](int, Region region) {
    const auto [outer, inner] = Padded(region, blur.side / 2, result->extent());
    const Image<Complex> field = field_of(*result, channel, outer);
    Image<float> part(field.extent), scattered(field.extent);
    for (float Complex::* const member : {&Complex::re, &Complex::im}) {
      std::ranges::transform(field.pixels, part.pixels.begin(), member);
      const Image<float> direct = cpu_operators().convolve(part, blur);
      for (std::size_t i = 0; i < part.pixels.size(); ++i)
        scattered.pixels[i] += (part.pixels[i] - direct.pixels[i]) * (part.pixels[i] - direct.pixels[i]);
    }
    return amplitude_of(cropped(scattered, inner));
  };
  return {result->extent(), 1, blur.side / 2, read};
}

}  // namespace

Layer view_of(const Result& result, View view, int channel) {
  if (view == View::dic) return dic(result, channel);
  if (view == View::dark_field) return dark_field(result, channel);
  if (view == View::spectrum)
    return layer_of(log_spectrum(result->extent(), [&](Region region) { return field_of(*result, channel, region); }));
  const bool all_channels = view == View::colour && result->channel_count() == 3;
  const Quantity quantity = view == View::phase ? Quantity::phase : Quantity::amplitude;
  return {result->extent(), all_channels ? 3 : 1, 0,
          [=](int plane, Region region) { return result->image(quantity, all_channels ? plane : channel, region); }};
}

Image<float> log_spectrum(Extent extent, const std::function<Image<Complex>(Region)>& read) {
  constexpr int largest_side = 2048;
  const Image<Complex> middle = read(middle_of(extent, largest_side));
  const auto [rows, columns] = middle.extent;
  // Without a taper, the image's edges would draw a cross over its spectrum.
  const auto taper = [](int length) {
    std::vector<float> weights(length);
    for (int i = 0; i < length; ++i) weights[i] = std::pow(std::sin(pi * (float(i) + 0.5f) / float(length)), 2.f);
    return weights;
  };
  const std::vector<float> down = taper(rows), along = taper(columns);
  const int side = smooth_length(std::max(rows, columns));
  Image<Complex> spectrum({side, side});
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Complex value = middle(row, column);
      if (std::isfinite(power(value))) spectrum(row, column) = scaled(value, down[row] * along[column] / float(side));
    }
  }
  shared_cpu_backend().transform(spectrum, Direction::forward);
  Image<float> levels(spectrum.extent);
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      levels((row + side / 2) % side, (column + side / 2) % side) =
          std::log10(power(spectrum(row, column)) + 1e-20f) / 2;
  }
  return levels;
}

Shading spectrum_shading(const Pyramid& spectrum) {
  constexpr float most_decades = 4;
  const std::span<const float> sorted = spectrum.sample();
  const float high = spectrum.fitted().high + 0.2f;
  return {std::max(sorted.empty() ? 0 : sorted[sorted.size() / 10], high - most_decades), high};
}

Image<float> amplitude_of(Image<float> intensity) {
  for (float& value : intensity.pixels) value = value > 0 ? std::sqrt(value) : 0;
  return intensity;
}

}  // namespace fpmkit::viewer
