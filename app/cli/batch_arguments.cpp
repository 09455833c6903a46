#include "app/cli/batch_arguments.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "app/cli/arguments.hpp"
#include "app/pipeline/setting.hpp"

namespace fpmkit::cli {

void add_batch_arguments(std::vector<Argument>& arguments, BatchSettings& settings, bool& quiet) {
  arguments.insert(
      arguments.end(),
      {output_argument("FOLDER", "Where to write the results and the summary", settings.output_folder),
       switch_argument("--calibrate-once", "Calibrate on the first stack, and search the others only for their focus",
                       settings.calibrate_once),
       switch_argument("--time-lapse", "Calibrate once, and start each stack of a folder from the last one's pupils",
                       settings.time_lapse),
       switch_argument("--preview", "Also draw NAME.png beside each result", settings.preview),
       switch_argument("--measure-resolution", "Also measure the resolution, from two independent half-solves",
                       settings.processing.measure_resolution),
       switch_argument("-f,--force", "Redo the results that are complete too", settings.force), quiet_argument(quiet)});
  add_setup_arguments(arguments, settings.input);
  add_solver_arguments(arguments, settings.processing.options);
}

Argument count_argument(const std::string& key, std::string help, int most, std::optional<int>& count) {
  const auto set = [key, most, &count](const std::string& text) {
    if (!parse_number(text, {}, count.emplace()) || *count < 1 || *count > most)
      throw Error(fmt::format("{} cannot be \"{}\"; give a whole number from 1 to {}", key, text, most));
  };
  return {.names = "--" + key, .help = std::move(help), .values = fmt::format("1..{}", most), .set = set};
}

void print_outcome(const StackOutcome& outcome, bool quiet) {
  const std::string input = outcome.input.string(), result = outcome.result.string();
  // A closed terminal must not stop the work, so failed writes are ignored.
  if (outcome.status == StackOutcome::Status::failed) {
    const std::string place = outcome.error.starts_with(input) ? "" : input + ": ";
    std::fprintf(stderr, "fpmkit: %s%s\n", place.c_str(), outcome.error.c_str());
  } else if (!quiet && outcome.status == StackOutcome::Status::done) {
    std::printf("Wrote %s from %s in %.2f s\n", result.c_str(), input.c_str(), outcome.seconds);
  } else if (!quiet) {
    std::printf("Kept %s, which is up to date with %s\n", result.c_str(), input.c_str());
  }
  std::fflush(stdout);
}

}  // namespace fpmkit::cli
