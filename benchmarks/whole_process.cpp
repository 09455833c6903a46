#include <fmt/format.h>

#include "benchmarks/run_program.hpp"
#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"

namespace fpmkit {

void benchmark_whole_process(const std::filesystem::path& stack, const char* device, bool is_reference_job) {
  print_heading(
      fmt::format("fpmkit reconstruct --device {}, all defaults, from file to file in the page cache", device));
  const std::string result = stack.parent_path() / "result.h5";
  double peak_bytes = 0;
  const double seconds = median_seconds(1, [&] {
    std::filesystem::remove(result);
    peak_bytes = run_fpmkit({"reconstruct", stack, "-o", result, "--device", device, "--quiet"});
  });
  print_figure("whole process", seconds, "s");
  print_figure("peak host memory", 1e-9 * peak_bytes, "GB",
               is_reference_job ? std::optional(Target{Target::at_most, 4}) : std::nullopt);
}

}  // namespace fpmkit
