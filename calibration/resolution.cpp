#include "calibration/resolution.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numbers>

#include "calibration/rig/sites.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/fft/stockham.hpp"
#include "reconstruction/plan/sampling.hpp"
#include "reconstruction/reconstruct.hpp"

namespace fpmkit {
namespace {

constexpr int least_site_side = 64, ring_width = 4;
constexpr double threshold = 1.0 / 7;

/// A stack with one of two complementary halves of its pixels left out.
class HalfStack final : public FrameSource {
 public:
  HalfStack(const FrameSource& source, bool half) : source_(source), half_(half), info_(source.info()) {
    info_.pixel_type = PixelType::float32;
  }

  const StackInfo& info() const override { return info_; }

  void read(int frame, Region region, std::span<std::byte> pixels) const override {
    Image<float> image = read_image(source_, frame, region);
    for (int row = 0; row < region.rows; ++row) {
      for (int column = 0; column < region.columns; ++column) {
        std::uint64_t bits =
            (std::uint64_t(frame) << 40 | std::uint64_t(region.row + row) << 20) + region.column + column;
        for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15;
        if ((bits >> 63 != 0) == half_) image(row, column) = std::numeric_limits<float>::quiet_NaN();
      }
    }
    std::memcpy(pixels.data(), image.pixels.data(), image.pixels.size() * sizeof(float));
  }

 private:
  const FrameSource& source_;
  bool half_;
  StackInfo info_;
};

Image<Complex> tapered_spectrum(const MemoryResult& result, Backend& backend) {
  const Extent extent = result.amplitude.extent;
  const int side = smooth_length(std::max(extent.rows, extent.columns));
  const auto taper = [](int i, int length) {
    return float(std::pow(std::sin(std::numbers::pi * (i + 0.5) / length), 2));
  };
  Image<Complex> field({side, side});
  for (int row = 0; row < extent.rows; ++row) {
    for (int column = 0; column < extent.columns; ++column) {
      const float weight = taper(row, extent.rows) * taper(column, extent.columns);
      field(row, column) = scaled(phasor(result.phase(row, column)), weight * result.amplitude(row, column));
    }
  }
  backend.transform(field, Direction::forward);
  return field;
}

/// The radius, in samples, of the first ring that falls below the threshold.
double agreeing_radius(const Image<Complex>& a, const Image<Complex>& b) {
  struct Ring {
    Complex product{};
    double first = 0, second = 0;
  };
  const int side = a.extent.rows;
  std::vector<Ring> rings(side / ring_width);
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      Ring& ring = rings[int(std::hypot(frequency_at(row, side), frequency_at(column, side))) / ring_width];
      ring = {ring.product + times_conjugate(a(row, column), b(row, column)), ring.first + power(a(row, column)),
              ring.second + power(b(row, column))};
    }
  }
  const auto agrees = [](const Ring& ring) {
    return std::hypot<double>(ring.product.re, ring.product.im) > threshold * std::sqrt(ring.first * ring.second);
  };
  return double(std::ranges::find_if_not(rings, agrees) - rings.begin()) * ring_width;
}

}  // namespace

double measure_resolution_m(const FrameSource& calibrated, const Options& options, Backend& backend,
                            const std::stop_token& stop) {
  Microscope microscope = calibrated.info().microscope;
  microscope.optics.numerical_aperture = options.numerical_aperture.value_or(microscope.optics.numerical_aperture);
  const Extent frame = microscope.frame;
  // With its surround and its margin, the site fills one tile of the fastest kind.
  const int margin = analyse_sampling(microscope).margin;
  const int tile = fast_tile_side(margin, backend.info().largest_tile);
  const int site_side = std::max(tile - 4 * margin, least_site_side);
  const Options unfiltered{
      .roi = choose_sites(calibrated, {std::min(frame.rows, site_side), std::min(frame.columns, site_side)})[0],
      .numerical_aperture = options.numerical_aperture,
      .defocus_um = options.defocus_um,
      .filter = false,
      .update = options.update,
      .tile = tile,
      .leave_out = options.leave_out};
  MemoryResult first, second;
  reconstruct(HalfStack(calibrated, false), unfiltered, backend, first, {.stop = stop});
  const Report report = reconstruct(HalfStack(calibrated, true), unfiltered, backend, second, {.stop = stop});
  const Image<Complex> spectrum = tapered_spectrum(first, backend);
  const double period_m =
      spectrum.extent.rows * report.pixel_size_m / agreeing_radius(spectrum, tapered_spectrum(second, backend));
  // Beyond the LEDs' reach, what the halves share is the taper's leak.
  return std::max(period_m, report.optics.wavelength_m / report.synthetic_na);
}

}  // namespace fpmkit
