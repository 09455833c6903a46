#pragma once

#include "app/pipeline/input.hpp"
#include "app/pipeline/setting.hpp"
#include "app/pipeline/simulate_file.hpp"

// The project's tables of settings, in one form. Their entries write into variables that must outlive them.

namespace fpmkit::python {

struct Keyword {
  std::string key, help;
  std::string hint;         ///< what it accepts, or an example
  std::vector<Unit> units;  ///< in which each number is typed; the last serves the rest
  std::function<void(const std::string&)> set;
};

/// Keys and their values, as typed.
using Statements = std::vector<std::pair<std::string, std::string>>;

std::vector<Keyword> input_keywords(Input& input, Options& options);
std::vector<Keyword> simulation_keywords(SimulationJob& job);

void apply_statements(const Statements& statements, const std::vector<Keyword>& keywords);

}  // namespace fpmkit::python
