#include "calibration/fit/response.hpp"

#include <tbb/parallel_for.h>

#include "calibration/calibrated_stack.hpp"
#include "calibration/fit/parabola.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

constexpr double response_reach = 1.6;
/// Exponents are tried in steps of this factor, from one step below 1.
constexpr double step_factor = 1.41421356;
constexpr int exponents = 5;
/// Gains are tried in powers of two, from 1 on. A gain below the first step is left to the single LEDs.
constexpr int gains = 8;
constexpr double least_response_gain = 0.1;

/// The variance of a frame's amplitude, as the solver counts it.
double amplitude_variance(const Image<float>& frame, float exponent, const TileInput& input) {
  std::vector<float> amplitudes;
  for (const float stored : frame.pixels) {
    const float value = linearised(stored, exponent);
    if (value > input.zero && value < input.too_high) amplitudes.push_back(std::sqrt(value - input.zero));
  }
  return amplitudes.size() > 1 ? std::pow(standard_deviation(amplitudes), 2) + 1e-30 : 1;
}

/// Errors under different curves have different units, but the share of a frame's variance left unexplained has none.
std::vector<double> unexplained_shares(const Rig& rig, const Trial& trial, std::span<const Response> tried) {
  std::vector<Site> sites(tried.size());
  std::vector<Trial> trials(tried.size(), trial);
  for (std::size_t i = 0; i < tried.size(); ++i) {
    trials[i].profile = with_dark_field_gain(rig, trial.profile, tried[i].dark_field_gain);
    if (tried[i].exponent == 1) continue;
    sites[i] = load_site(rig.backend, CalibratedStack(*rig.source, {.response_exponent = tried[i].exponent}),
                         trial.site->region, rig.stop);
    trials[i].site = &sites[i];
  }
  TrialBatch batch(rig, trials, response_reach);
  std::vector<double> misfits = batch.solve(8, true);
  const int steps = batch.plan.shape.exposures;
  Image<double> variances({steps, int(tried.size())});
  tbb::parallel_for(0, steps, [&](int step) {
    const Image<float> frame = read_image(*rig.source, batch.plan.order[step], trial.site->region);
    for (int i = 0; i < std::ssize(tried); ++i) {
      const bool as_before = i > 0 && tried[i].exponent == tried[i - 1].exponent;
      variances(step, i) = as_before
                               ? variances(step, i - 1)
                               : amplitude_variance(frame, float(tried[i].exponent), batch.running.setups[i].input);
    }
  });
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < std::ssize(tried); ++i) misfits[i] -= std::log(variances(step, i)) / steps;
  }
  return misfits;
}

}  // namespace

Profile with_dark_field_gain(const Rig& rig, Profile profile, double gain) {
  profile.brightness.clear();
  const Microscope microscope = apply_profile(profile, rig.stated());
  for (const Led& led : microscope.leds) {
    profile.brightness.push_back(length(led.direction()) > microscope.optics.numerical_aperture ? gain : 1);
  }
  return profile;
}

Response find_response(const Rig& rig, const Trial& trial) {
  std::vector<Response> tried(exponents + gains);
  for (int i = 0; i < exponents; ++i) tried[i].exponent = i == 1 ? 1 : std::pow(step_factor, i - 1);
  for (int i = 0; i < gains; ++i) tried[exponents + i].dark_field_gain = std::exp2(i);
  const std::vector<double> misfits = unexplained_shares(rig, trial, tried);
  const std::span of_exponents = std::span(misfits).first(exponents), of_gains = std::span(misfits).last(gains);
  const auto clear_best = [&](std::span<const double> family) {
    // A best fit at the end of the range is a sign of something else that the model lacks.
    const double least = std::ranges::min(family);
    return least < misfits[1] - least_response_gain && least != family.front() && least != family.back() ? least
                                                                                                         : INFINITY;
  };
  if (clear_best(of_gains) < clear_best(of_exponents)) return {.dark_field_gain = std::exp2(lowest_point(of_gains))};
  return {.exponent =
              std::isfinite(clear_best(of_exponents)) ? std::pow(step_factor, lowest_point(of_exponents) - 1) : 1};
}

}  // namespace fpmkit
