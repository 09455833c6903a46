#include <CLI/CLI.hpp>
#include <fstream>

#include "benchmarks/bench.hpp"
#include "benchmarks/table.hpp"

namespace fpmkit {
namespace {

int parse_and_run(int argc, char** argv) {
  std::vector<std::string> all, chosen;
  for (const Suite& suite : suites()) {
    all.emplace_back(suite.name);
    if (suite.is_default) chosen.emplace_back(suite.name);
  }
  Bench bench;
  std::array size{bench.job.frame.rows, bench.job.frame.columns};
  std::string json;

  CLI::App app("Times fpmkit beside its baselines. The job is simulated into the temporary folder.");
  app.add_option("suites", chosen, "What to run")->check(CLI::IsMember(all))->capture_default_str();
  app.add_option("--size", size, "The frames' rows and columns")->capture_default_str();
  app.add_option("--leds", bench.job.board.leds_per_side, "LEDs per side")->capture_default_str();
  app.add_option("--microscopes", bench.draw.count, "How many random microscopes to calibrate")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--seed", bench.draw.first_seed, "The first one's seed")->capture_default_str();
  app.add_option("--sides", bench.draw.sides, "The least and greatest side of their frames")->capture_default_str();
  app.add_option("--stacks", bench.small_stacks, "How many small stacks")
      ->check(CLI::Range(8, 100000))
      ->capture_default_str();
  app.add_option("--shapes", bench.verb_shapes, "The stacks on which to time every verb")
      ->check(CLI::IsMember(verb_shape_names()));
  app.add_option("--json", json, "Also write every figure to this new file")->check(CLI::NonexistentPath);
  CLI11_PARSE(app, argc, argv);
  bench.job.frame = {size[0], size[1]};

  for (const Suite& suite : suites()) {
    if (!std::ranges::contains(chosen, suite.name)) continue;
    if (suite.needs_gpu && !bench.has_gpu()) {
      print_heading(std::string(suite.name) + ": skipped, for want of a GPU");
    } else {
      suite.run(bench);
    }
  }
  if (!json.empty() && !(std::ofstream(json) << figures_as_json() << std::flush)) throw Error("cannot write " + json);
  return 0;
}

}  // namespace
}  // namespace fpmkit

int main(int argc, char** argv) try {
  return fpmkit::parse_and_run(argc, argv);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "fpmkit-bench: %s\n", failure.what());
  return 1;
}
