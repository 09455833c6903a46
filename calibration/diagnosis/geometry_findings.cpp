#include "calibration/diagnosis/geometry_findings.hpp"

#include <fmt/format.h>

namespace fpmkit {
namespace {

constexpr double field_samples = 2, intensity_samples = 4;
/// Phase is found only where discs overlap. Below the first share it is unreliable, and below the second lost.
constexpr double sound_overlap = 0.35, least_workable_overlap = 0.1;
constexpr double least_worthwhile_gain = 1.2;

}  // namespace

Finding judge_sampling(const Sampling& sampling) {
  const std::string fact =
      fmt::format("The camera takes {:.3g} samples of the objective's finest period", sampling.samples_per_period);
  if (sampling.samples_per_period >= intensity_samples) {
    return {"sampling", Severity::ok, fact + ", enough for the field and the intensity."};
  }
  if (sampling.binning == 1) {
    return {"sampling", Severity::ok,
            fmt::format("{}: enough for the field, which is all that is needed. The intensity would take {}.", fact,
                        intensity_samples)};
  }
  return {"sampling", sampling.samples_per_period < field_samples ? Severity::warning : Severity::note,
          fmt::format("{0}, and the field needs over {1}. Each pixel is modelled as {2} x {2} samples, which is slower "
                      "and needs more overlap.",
                      fact, field_samples, sampling.binning),
          "Check the pixel size and the magnification, or use smaller pixels or more magnification."};
}

Finding judge_overlap(const Coverage& coverage) {
  const std::string fact = fmt::format("Neighbouring discs of the spectrum overlap by {:.0f}%, and at least {:.0f}%.",
                                       100 * coverage.overlap, 100 * coverage.least_overlap);
  if (coverage.least_overlap >= sound_overlap) return {"overlap", Severity::ok, fact};
  return {"overlap", coverage.overlap < least_workable_overlap ? Severity::fatal : Severity::warning,
          fmt::format("{} Reliable phase takes about {:.0f}%.", fact, 100 * sound_overlap),
          "Move the board further away, or use more LEDs at a finer pitch."};
}

Finding judge_bright_field(const Coverage& coverage, int led_count) {
  const std::string fact = fmt::format("Bright-field LEDs: {} of {}.", coverage.bright_field_count, led_count);
  if (coverage.bright_field_count > 1) return {"bright-field", Severity::ok, fact};
  const bool none = coverage.bright_field_count == 0;
  return {"bright-field", none ? Severity::fatal : Severity::warning,
          fact + (none ? " Nothing measures the coarse structure." : " Coarse phase is poorly measured by one."),
          "Check the NA and the LED positions, or light more LEDs near the axis."};
}

Finding judge_resolution(const Optics& optics, const Sampling& sampling, const Options& options) {
  const double gain = sampling.axial_na / optics.numerical_aperture;
  const std::string fact =
      fmt::format("A synthetic NA of {:.3g} resolves periods down to {:.3g} µm, {:.2g} times finer than the objective.",
                  sampling.axial_na, 1e6 * optics.wavelength_m / sampling.axial_na, gain);
  if (options.upsample && *options.upsample < sampling.upsample) {
    return {"resolution", Severity::warning,
            fmt::format("{} An upsampling of {} cannot hold that.", fact, *options.upsample),
            fmt::format("Use --upsample {}, or leave it out.", sampling.upsample)};
  }
  if (gain >= least_worthwhile_gain) return {"resolution", Severity::ok, fact};
  return {"resolution", Severity::warning, fact, "Check the LED positions, or light LEDs further from the axis."};
}

}  // namespace fpmkit
