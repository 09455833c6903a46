#include "calibration/circles/hough.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>

#include "reconstruction/core/statistics.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {
namespace {

/// These images are too small to be worth a trip to a GPU.
void transform(Image<Complex>& image, Direction direction) { make_cpu_backend()->transform(image, direction); }

/// A periodic binomial filter along both axes.
Image<float> smoothed(Image<float> image) {
  const int side = image.extent.rows, mask = side - 1;
  for (int pass = 0; pass < 2; ++pass) {
    Image<float> turned(image.extent);
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column) {
        turned(column, row) =
            (image(row, (column - 1) & mask) + 2 * image(row, column) + image(row, (column + 1) & mask)) / 4;
      }
    }
    image = std::move(turned);
  }
  return image;
}

Image<float> log_spectrum(const Image<float>& frame, int side) {
  std::vector<float> finite;
  std::ranges::copy_if(frame.pixels, std::back_inserter(finite), [](float value) { return std::isfinite(value); });
  if (finite.empty()) return Image<float>({side, side});
  // A faulty pixel would raise the whole spectrum.
  const float low = quantile(finite, 0.001), high = quantile(finite, 0.999), range = high - low;
  const auto faulty = [&](float value) {
    return std::isnan(value) || value < low - range / 2 || value > high + range / 2;
  };
  std::erase_if(finite, faulty);
  const float level = float(mean(finite));

  const auto taper = [](int length) {
    std::vector<float> weights(length);
    for (int i = 0; i < length; ++i) weights[i] = float(std::sin(std::numbers::pi * (i + 0.5) / length));
    return weights;
  };
  const std::vector<float> rows = taper(frame.extent.rows), columns = taper(frame.extent.columns);
  Image<Complex> spectrum({side, side});
  for (int row = 0; row < frame.extent.rows; ++row) {
    for (int column = 0; column < frame.extent.columns; ++column) {
      const float value = frame(row, column) == INFINITY ? high : frame(row, column);  // the front end's clipped pixel
      if (range > 0 && !faulty(value)) spectrum(row, column).re = (value - level) / range * rows[row] * columns[column];
    }
  }
  transform(spectrum, Direction::forward);
  Image<float> logarithm({side, side});
  std::ranges::transform(spectrum.pixels, logarithm.pixels.begin(), [](Complex value) { return power(value); });
  logarithm = smoothed(std::move(logarithm));
  for (float& value : logarithm.pixels) value = std::log(value + 1e-12f);
  return logarithm;
}

/// Roberts' cross, whose slopes lie half a sample past each place. Steep ones saturate, so that each place has one
/// vote.
Image<Complex> roberts_edges(const Image<float>& image) {
  const int side = image.extent.rows, mask = side - 1;
  Image<Complex> edges(image.extent);
  double mean_power = 1e-12;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const int below = (row + 1) & mask, right = (column + 1) & mask;
      const float falling = image(below, right) - image(row, column), rising = image(below, column) - image(row, right);
      edges(row, column) = {falling + rising, falling - rising};
      mean_power += power(edges(row, column)) / double(image.extent.area());
    }
  }
  for (Complex& edge : edges.pixels) edge = scaled(edge, 1 / std::sqrt(power(edge) + 4 * float(mean_power)));
  return edges;
}

}  // namespace

std::vector<Image<Complex>> spectrum_edges(std::span<const Image<float>> frames, int side) {
  std::vector<Image<float>> spectra(frames.size());
  tbb::parallel_for(std::size_t(0), frames.size(), [&](std::size_t i) { spectra[i] = log_spectrum(frames[i], side); });
  // What all frames share is the specimen's own spectrum.
  Image<float> shared({side, side});
  for (const Image<float>& spectrum : spectra) {
    for (std::size_t i = 0; i < shared.pixels.size(); ++i)
      shared.pixels[i] += spectrum.pixels[i] / float(frames.size());
  }
  if (frames.size() < 3) shared = Image<float>({side, side});

  std::vector<Image<Complex>> edges(frames.size());
  tbb::parallel_for(std::size_t(0), frames.size(), [&](std::size_t frame) {
    std::ranges::transform(spectra[frame].pixels, shared.pixels, spectra[frame].pixels.begin(), std::minus());
    edges[frame] = roberts_edges(smoothed(spectra[frame]));
    transform(edges[frame], Direction::forward);
  });
  return edges;
}

float Votes::at(Point centre) const {
  const int row = int(std::floor(centre.row)), column = int(std::floor(centre.column));
  const float down = float(centre.row - row), across = float(centre.column - column);
  return std::lerp(std::lerp(at(row, column), at(row, column + 1), across),
                   std::lerp(at(row + 1, column), at(row + 1, column + 1), across), down);
}

std::vector<Votes> vote_for_circles(std::span<const Image<Complex>> edge_spectra, double radius) {
  const Extent extent = edge_spectra.front().extent;
  const int reach = int(radius) + 2, mask = extent.rows - 1;
  Image<Complex> inwards(extent);
  for (int row = -reach; row <= reach; ++row) {
    for (int column = -reach; column <= reach; ++column) {
      const float y = float(row) + 0.5f, x = float(column) + 0.5f, from_centre = std::sqrt(y * y + x * x);
      Complex& sample = inwards(row & mask, column & mask);
      sample = sample - scaled(Complex{y, x}, std::max(0.f, 1 - std::abs(from_centre - float(radius))) / from_centre);
    }
  }
  transform(inwards, Direction::forward);

  std::vector<Votes> votes(edge_spectra.size());
  tbb::parallel_for(std::size_t(0), votes.size(), [&](std::size_t frame) {
    Image<Complex> product(extent);
    std::ranges::transform(edge_spectra[frame].pixels, inwards.pixels, product.pixels.begin(),
                           [](Complex a, Complex b) { return times_conjugate(a, b); });
    transform(product, Direction::inverse);
    Image<float>& map = votes[frame].map = Image<float>(extent);
    std::ranges::transform(product.pixels, map.pixels.begin(), &Complex::re);
    const float spread = float(standard_deviation(map.pixels)) + 1e-20f;
    for (float& value : map.pixels) value /= spread;
  });
  return votes;
}

}  // namespace fpmkit
