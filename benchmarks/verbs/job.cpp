#include "benchmarks/verbs/job.hpp"

#include <algorithm>
#include <cmath>

#include "benchmarks/run_program.hpp"
#include "benchmarks/table.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

struct Interface {
  fs::path program;
  Words first_words, verbs;  ///< no verbs means all
};

std::optional<double> time_job(const Interface& interface, const VerbJob& job) {
  const bool is_offered = interface.verbs.empty() || std::ranges::contains(interface.verbs, job.verb);
  if (!is_offered || !exists(interface.program)) return {};
  Words words = interface.first_words;
  words.append_range(job.words());
  // A short job is repeated, since starting a process varies.
  double least = INFINITY;
  for (int run = 0; run < 3 && (run == 0 || least < 1); ++run) {
    fs::remove_all(job.output);
    least = std::min(least, seconds_of([&] { run_program(interface.program, words); }));
  }
  return least;
}

}  // namespace

Words VerbJob::words() const {
  Words all{verb};
  all.append_range(inputs);
  if (!output.empty()) all.insert(all.end(), {"-o", output});
  all.append_range(flags);
  return all;
}

InterfaceSeconds time_interfaces(const VerbJob& job) {
  const Interface command_line{sibling_program("fpmkit")},
      python{FPMKIT_BENCH_PYTHON,
             {FPMKIT_BENCH_PYTHON_JOB, sibling_program("../python")},
             {"simulate", "inspect", "calibrate", "reconstruct", "export"}},
      viewer{sibling_program("fpmkit-bench-viewer-job"), {}, {"inspect", "calibrate", "reconstruct", "export"}};
  const auto in_viewer = time_job(viewer, job), in_python = time_job(python, job);
  return {time_job(command_line, job), in_python, in_viewer};
}

}  // namespace fpmkit
