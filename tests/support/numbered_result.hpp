#pragma once

#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// A result whose pixels tell where they are, and whose reports have every member filled in.
class NumberedResult final : public ResultSource {
 public:
  explicit NumberedResult(Extent size, int channels = 1) {
    Calibration calibration{.profile = {.orientation = {true, false, true},
                                        .pose = {{1e-3, 2e-3}, 0.1, 0.02, {0.01, 0.03}, 5, 0.11},
                                        .response_exponent = 1.3,
                                        .brightness = {0.9, 1.1},
                                        .led_offsets_m = {{1e-4, 0}, {0, 2e-4}}},
                            .uncertainty = {{1e-5, 2e-5}, 0.001, 0.002, {0.003, 0.004}, 0.5, 0.005},
                            .succeeded = true,
                            .sign_is_settled = true,
                            .notes = {"one", "<two>"}};
    calibration.profile.pupil.coefficients[2].phase_rad[4] = 0.25f;
    const Evidence evidence{
        calibration, 1.2e-6, "é & <a>", {{0, 0}, {0.1, 0.2}}, Image<float>({2, 3}, 7), ColourMatch{{0.5, -2}, 1.5}};
    reports_.resize(channels);
    for (int channel = 0; channel < channels; ++channel) {
      reports_[channel] = {.settings = {.iterations = 7, .roi = Region{1, 2, 3, 4}, .leave_out = {0, 5}},
                           .device = "CPU",
                           .optics = {630e-9 - 80e-9 * channel, 0.1, 6.5e-6, 4},
                           .extent = size,
                           .pixel_size_m = 4e-7,
                           .synthetic_na = 0.55,
                           .pupil_step_na = 0.003,
                           .illumination_na = {{0.01, 0}, {0.1, 0.21}},
                           .residual_per_led = {0.5, NAN},
                           .residual_per_sweep = {0.75, 0.5},
                           .evidence = evidence,
                           .tile_grid = {1, 2},
                           .tiles = {{{8, 9.5}, Image<Complex>({3, 3}, {1, 2}), {0.5, -0.25}, 10, 6, 1e-6f},
                                     {{8, 30}, Image<Complex>({3, 3}, {3, -4}), {1.5, 2}, 12, 7, 2e-6f}}};
    }
  }

  std::span<const Report> reports() const override { return reports_; }

  void read(Quantity quantity, int channel, Region region, std::span<float> pixels) const override {
    for (int i = 0; i < region.rows * region.columns; ++i) {
      const int place = (region.row + i / region.columns) * extent().columns + region.column + i % region.columns;
      pixels[i] = float(place * 8 + channel * 2 + int(quantity));
    }
  }

 private:
  std::vector<Report> reports_;
};

}  // namespace fpmkit
