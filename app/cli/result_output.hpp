#pragma once

#include <filesystem>

#include "app/cli/command.hpp"
#include "app/pipeline/export_settings.hpp"
#include "app/pipeline/summary.hpp"

// What the verbs that write results share.

namespace fpmkit::cli {

Argument result_argument(std::filesystem::path& output);
void add_export_arguments(std::vector<Argument>& arguments, ExportSettings& settings);

void print_written(const std::string& outputs, double seconds, std::span<const Fact> facts);

}  // namespace fpmkit::cli
