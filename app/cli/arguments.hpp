#pragma once

#include <filesystem>
#include <string_view>

#include "app/cli/command.hpp"
#include "app/pipeline/input.hpp"

// Arguments that several commands take. Each writes into a variable that must outlive it.

namespace fpmkit::cli {

Argument switch_argument(std::string names, std::string help, bool& value);
Argument output_argument(std::string values, std::string help, std::filesystem::path& output);
Argument force_argument(bool& force);
Argument quiet_argument(bool& quiet);

/// Adds --profile, and a flag for each entry of `setup_table`.
void add_setup_arguments(std::vector<Argument>& arguments, Input& input);
/// Adds INPUT... too.
void add_input_arguments(std::vector<Argument>& arguments, Input& input);

/// Adds a flag for each entry of `option_table`, or for those with these keys.
void add_solver_arguments(std::vector<Argument>& arguments, Options& options,
                          const std::vector<std::string_view>& keys = {});

}  // namespace fpmkit::cli
