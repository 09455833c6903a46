#include "tests/support/sweep_case.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/support/direct_dft.hpp"

namespace fpmkit {
namespace {

/// The solver's equations, written again in double precision with none of its code.
struct Oracle {
  const SweepCase& tile;
  Image<Exact> spectrum = exact(tile.spectrum), pupil = exact(tile.pupil);

  /// Calls `visit(object, pupil, opening, tilt, offset, place in the transform)` for each open sample of the aperture.
  template <class Visit>
  void each_open(const Exposure& exposure, Visit visit) {
    const int side = tile.shape.side, middle = tile.shape.spectrum_side / 2;
    const double radius = tile.shape.pupil_radius;
    const StepSizes& s = tile.sizes;
    for (int y = -side / 2; y < side / 2; ++y) {
      for (int x = -side / 2; x < side / 2; ++x) {
        const double v = y - double(exposure.shift.row), u = x - double(exposure.shift.column);
        const double open = std::min(1.0, 0.5 + (radius * radius - v * v - u * u) / (2 * radius));
        if (open <= 0) continue;
        const double tilt = -exposure.shift.row * (s.bend_rows * v + s.bend_mixed * u) -
                            exposure.shift.column * (s.bend_mixed * v + s.bend_columns * u);
        visit(spectrum(middle + exposure.centre.row + y, middle + exposure.centre.column + x),
              pupil(side / 2 + y, side / 2 + x), open, tilt, Point{v, u}, Index{(y + side) % side, (x + side) % side});
      }
    }
  }

  FitOf<double> update(const Exposure& exposure, const Image<Code>& frame, RimFitOf<double>& rim) {
    const int side = tile.shape.side, bin = tile.shape.binning;
    Image<Exact> field({side, side});
    each_open(exposure, [&](Exact& object, Exact& lens, double open, double tilt, Point, Index at) {
      field(at.row, at.column) = object * lens * std::polar(open, tilt);
    });
    field = direct_dft(field, 1);

    FitOf<double> fit;
    for (int row = 0; row < side; row += bin) {
      for (int column = 0; column < side; column += bin) {
        double intensity = double(exposure.floor) / exposure.brightness;
        for (int i = 0; i < bin * bin; ++i)
          intensity += std::norm(field(row + i / bin, column + i % bin)) / (bin * bin);
        const double measured = frame(row / bin, column / bin) * double(exposure.gain) / std::sqrt(exposure.brightness);
        const double change = measured > 0 ? measured / std::sqrt(intensity) - 1 : 0;
        for (int i = 0; i < bin * bin; ++i) field(row + i / bin, column + i % bin) *= change;
        fit.error += change * change * intensity;
        fit.surplus += measured > 0 ? measured * measured - intensity : 0;
        fit.excess += change;
        fit.sensitivity += measured > 0 ? 1 / intensity : 0;
      }
    }

    field = direct_dft(field, -1);
    const StepSizes& s = tile.sizes;
    each_open(exposure, [&](Exact& object, Exact& lens, double open, double, Point offset, Index at) {
      const double edge = 6 * open * (1 - open), stiffness = edge * std::norm(object * lens);
      const double pull = edge * (field(at.row, at.column) * std::conj(object * lens)).real();
      const auto [v, u] = offset;
      const double radius = tile.shape.pupil_radius,
                   inside = std::clamp(((radius * radius - v * v - u * u) / radius - 1) / 4, 0.0, 1.0);
      const double inner = 3 * inside * (1 - inside) * (field(at.row, at.column) * std::conj(object * lens)).real();
      rim.merge({pull * v, pull * u, pull, inner * v, inner * u, inner, stiffness * v * v, stiffness * v * u,
                 stiffness * u * u, stiffness * v, stiffness * u});
      const Exact error = field(at.row, at.column) * (open * exposure.weight / (side * side)), before = object;
      object += double(s.object_step) * std::conj(lens) * error;
      lens += double(s.pupil_step) * std::conj(before) * error /
              (s.own_share * std::norm(before) + s.patch_share * exposure.peak + s.least_power);
      fit.peak = std::max(fit.peak, open * std::norm(object));
    });
    return fit;
  }
};

/// Calls `visit(row-major value, value in strips)` for each sample of a spectrum.
template <class Visit>
void each_sample(Image<Complex>& spectrum, const TileShape& shape, std::vector<Complex>& strips, Visit visit) {
  const int side = shape.spectrum_side;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      visit(spectrum(row, column), strips.at(shape.spectrum_place({row - side / 2, column - side / 2})));
    }
  }
}

}  // namespace

SweepCase random_sweep_case(int side, int binning, float pupil_radius, unsigned seed) {
  std::mt19937 random(seed);
  const auto uniform = [&](float least, float most) { return std::uniform_real_distribution(least, most)(random); };
  const int travel = 12, exposures = 4;
  const float bend = 0.04f / pupil_radius, power = 1 / (pupil_radius * pupil_radius);
  SweepCase tile{.shape = {.side = side,
                           .binning = binning,
                           .spectrum_side = side + 2 * travel,
                           .exposures = exposures,
                           .pupil_radius = pupil_radius},
                 .sizes = {0.8f, 0.3f, 0.7f, 0.3f, 0.1f * power, bend, -0.4f * bend, 0.7f * bend},
                 .spectrum = Image<Complex>({side + 2 * travel, side + 2 * travel}),
                 .pupil = Image<Complex>({side, side})};
  for (Complex& value : tile.spectrum.pixels) value = scaled(phasor(uniform(-3, 3)), uniform(0, 1) / pupil_radius);
  for (Complex& value : tile.pupil.pixels) value = scaled(phasor(uniform(-3, 3)), uniform(0.5, 1));
  for (int step = 0; step < exposures; ++step) {
    const auto shift = [&] { return step == 0 ? 0.5f : step == 1 ? -0.5f : uniform(-0.5, 0.5); };
    tile.exposures.push_back({.centre = {int(uniform(-travel, travel)), int(uniform(-travel, travel))},
                              .shift = {shift(), shift()},
                              .gain = uniform(1, 2) / largest_code,
                              .brightness = uniform(0.7, 1.4),
                              .floor = uniform(0.05, 0.1),
                              .weight = step == 2 ? 0 : uniform(0.5, 1),
                              .peak = uniform(1, 2) * power});
    Image<Code>& frame = tile.frames.emplace_back(Extent{side / binning, side / binning});
    // Every other frame has unmeasured margins, which a sweeper may skip.
    const auto margin = [&] { return step % 2 * int(uniform(0.1, 0.4) * float(frame.extent.rows)); };
    for (int row = margin(), end = frame.extent.rows - margin(); row < end; ++row) {
      for (int column = 0; column < frame.extent.columns; ++column)
        frame(row, column) = Code(std::max(0.f, uniform(-10'000, largest_code)));
    }
  }
  return tile;
}

void expect_matches_oracle(const SweepCase& tile, int strip, const std::function<Index(int)>& pixel_at,
                           const std::function<void(const BatchView&)>& sweep) {
  TileShape shape = tile.shape;
  shape.strip = strip > 0 ? strip : shape.spectrum_side;
  Image<Complex> spectrum = tile.spectrum, pupil = tile.pupil;
  std::vector<Complex> strips(shape.spectrum_area());
  each_sample(spectrum, shape, strips, [](Complex& plain, Complex& stored) { stored = plain; });
  std::vector<Code> codes;
  std::vector<Update> updates;
  for (int step = 0; step < shape.exposures; ++step) {
    updates.emplace_back(shape, tile.sizes, tile.exposures[step]);
    for (int place = 0; place < int(shape.camera_area()); ++place) {
      codes.push_back(tile.frames[step](pixel_at(place).row, pixel_at(place).column));
    }
  }
  std::vector<Fit> fits(shape.exposures);
  std::vector<RimFit> rim_fits(shape.exposures);
  const int first_tile = 0;
  sweep({.shape = shape,
         .spectra = strips.data(),
         .pupils = pupil.pixels.data(),
         .codes = codes.data(),
         .updates = updates.data(),
         .fits = fits.data(),
         .rim_fits = rim_fits.data(),
         .active = &first_tile,
         .active_count = 1,
         .steps = shape.exposures});
  each_sample(spectrum, shape, strips, [](Complex& plain, Complex& stored) { plain = stored; });

  constexpr double tolerance = 5e-5;
  Oracle oracle{tile};
  for (int step = 0; step < shape.exposures; ++step) {
    const bool used = tile.exposures[step].weight > 0;
    RimFitOf<double> rim;
    const FitOf<double> fit = used ? oracle.update(tile.exposures[step], tile.frames[step], rim) : FitOf<double>{};
    EXPECT_NEAR(fits[step].error, fit.error, tolerance * fit.error);
    const double rim_scale = std::abs(rim.pull_radius) * shape.pupil_radius + rim.row_row;
    rim_fits[step].each_with(
        rim, [&](float ours, double exact) { EXPECT_NEAR(ours, exact, 1e-3 * std::abs(exact) + 1e-4 * rim_scale); });
    EXPECT_NEAR(fits[step].surplus, fit.surplus, tolerance * double(shape.camera_area()));
    EXPECT_NEAR(fits[step].excess, fit.excess, tolerance * double(shape.camera_area()));
    EXPECT_NEAR(fits[step].sensitivity, fit.sensitivity, tolerance * fit.sensitivity);
    EXPECT_NEAR(fits[step].peak, fit.peak, 10 * tolerance * fit.peak);
  }
  EXPECT_LT(distance(exact(spectrum), oracle.spectrum), tolerance * distance(exact(tile.spectrum), oracle.spectrum));
  EXPECT_LT(distance(exact(pupil), oracle.pupil), tolerance * distance(exact(tile.pupil), oracle.pupil));
}

}  // namespace fpmkit
