#include "calibration/fit/brightness.hpp"

#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

/// Frames well short of full weight still tell their energy. Only the half-lit ones do not.
constexpr float telling_weight = 0.002f;

}  // namespace

void free_dark_field_brightness(TrialBatch& batch) {
  std::vector<Exposure> exposures = batch.running.tiles->exposures();
  for (std::size_t slot = 0; slot < exposures.size(); ++slot) {
    Exposure& exposure = exposures[slot];
    const float signal = batch.signal(slot, exposure), floor = exposure.floor * batch.pixel_count();
    const bool alone = batch.microscopes[0].leds[exposure.frame].group < 0;
    if (alone && exposure.weight > telling_weight && signal > 2 * floor) exposure.signal = signal;
  }
  batch.running.tiles->set_exposures(exposures);
}

std::vector<double> pooled_brightness(TrialBatch& batch) {
  const std::vector<Exposure> exposures = batch.running.tiles->exposures();
  const std::size_t steps = batch.plan.order.size();
  std::vector<double> brightness, bright_field;
  for (const Led& led : batch.microscopes[0].leds) brightness.push_back(led.brightness);
  std::vector<int> learnt;
  for (std::size_t step = 0; step < steps; ++step) {
    std::vector<double> of_sites;
    for (std::size_t slot = step; slot < exposures.size(); slot += steps) {
      if (exposures[slot].signal > 0 && exposures[slot].weight > telling_weight)
        of_sites.push_back(exposures[slot].brightness);
    }
    if (of_sites.empty()) continue;
    const int frame = learnt.emplace_back(batch.plan.order[step]);
    brightness[frame] = median(of_sites);
    if (int(step) < batch.running.setups[0].input.seed_exposures) bright_field.push_back(brightness[frame]);
  }
  const double usual = bright_field.empty() ? 1 : median(bright_field);
  for (const int frame : learnt) brightness[frame] /= usual;
  return brightness;
}

}  // namespace fpmkit
