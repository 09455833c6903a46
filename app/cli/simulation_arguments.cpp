#include "app/cli/simulation_arguments.hpp"

#include "app/pipeline/simulation_table.hpp"

namespace fpmkit::cli {

void add_simulation_arguments(std::vector<Argument>& arguments, SimulationSettings& settings) {
  for (const Setting& setting : simulation_table(settings)) {
    const std::string_view unit = setting.unit.symbol;
    arguments.push_back({.names = "--" + setting.key,
                         .help = unit.empty() ? setting.help : fmt::format("{}, in {}", setting.help, unit),
                         .values = setting.values,
                         .set = setting.set,
                         .default_value = setting.default_value,
                         .words = setting.words,
                         .group = setting.group});
  }
}

}  // namespace fpmkit::cli
