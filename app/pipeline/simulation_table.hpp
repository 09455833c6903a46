#pragma once

#include "app/pipeline/setting.hpp"
#include "datasets/settings.hpp"

namespace fpmkit {

/// The one declaration of what can be simulated. Its entries write into `settings`, and show its present values as
/// their defaults.
std::vector<Setting> simulation_table(SimulationSettings& settings);

}  // namespace fpmkit
