#include "app/cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace fpmkit::cli {

Argument switch_argument(std::string names, std::string help, bool& value) {
  return {.names = std::move(names), .help = std::move(help), .set = [&value](const std::string&) { value = true; }};
}

Argument output_argument(std::string values, std::string help, std::filesystem::path& output) {
  return {.names = "-o,--output",
          .help = std::move(help),
          .values = std::move(values),
          .set = [&output](const std::string& text) { output = text; },
          .required = true};
}

Argument force_argument(bool& force) { return switch_argument("-f,--force", "Replace outputs that exist", force); }

Argument quiet_argument(bool& quiet) { return switch_argument("-q,--quiet", "Print only errors", quiet); }

void add_setup_arguments(std::vector<Argument>& arguments, Input& input) {
  constexpr const char* group = "The microscope, where the input does not say";
  arguments.push_back(
      {.names = "--profile",
       .help = "An instrument profile, or a shipped one's name; after a calibration, only the focus is sought",
       .values = "FILE.toml",
       .set = [&input](const std::string& text) { input.profile = text; },
       .group = group});
  for (const SetupSpec& spec : setup_table()) {
    const auto set = [&spec, &input](const std::string& text) {
      spec.check(text);
      input.setup[std::string(spec.key)] = text;
    };
    const bool is_free = spec.choices.empty();
    arguments.push_back(
        {.names = "--" + std::string(spec.key),
         .help = is_free ? fmt::format("{}, as in \"{}\"", spec.help, spec.example) : std::string(spec.help),
         .values = spec.names_file ? "FILE"
                   : is_free       ? "TEXT"
                                   : fmt::to_string(fmt::join(spec.choices, "|")),
         .set = set,
         .group = group});
  }
}

void add_input_arguments(std::vector<Argument>& arguments, Input& input) {
  arguments.insert(arguments.begin(),
                   {.names = "INPUT",
                    .help = "A folder of images, or a TIFF, MAT or HDF5 stack; or three of them, for colour",
                    .values = "PATH",
                    .set = [&input](const std::string& text) { input.paths.emplace_back(text); },
                    .required = true,
                    .repeated = true});
  add_setup_arguments(arguments, input);
}

void add_solver_arguments(std::vector<Argument>& arguments, Options& options,
                          const std::vector<std::string_view>& keys) {
  for (const OptionSpec& spec : option_table()) {
    if (!keys.empty() && !std::ranges::contains(keys, spec.key)) continue;
    arguments.push_back({.names = "--" + std::string(spec.key),
                         .help = std::string(spec.help),
                         .values = spec.values,
                         .set = [&spec, &options](const std::string& text) { spec.set(options, text); },
                         .default_value = spec.format(options),
                         .words = spec.words,
                         .group = spec.advanced ? "Advanced" : "Options"});
  }
}

}  // namespace fpmkit::cli
