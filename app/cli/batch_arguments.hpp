#pragma once

#include "app/cli/command.hpp"
#include "app/pipeline/batch/outcome.hpp"
#include "app/pipeline/batch/settings.hpp"

// What the commands batch and watch share.

namespace fpmkit::cli {

void add_batch_arguments(std::vector<Argument>& arguments, BatchSettings& settings, bool& quiet);

/// A flag that takes a whole number from 1 to `most`.
Argument count_argument(const std::string& key, std::string help, int most, std::optional<int>& count);

/// One line: a failure on standard error, and anything else on standard output unless it is to be quiet.
void print_outcome(const StackOutcome& outcome, bool quiet);

}  // namespace fpmkit::cli
