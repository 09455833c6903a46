#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <set>

#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"
#include "datasets/simulator.hpp"
#include "gpu/cuda_backend.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {
namespace {

struct ScratchFolder {
  std::filesystem::path path = std::filesystem::temp_directory_path() / fmt::format("fpmkit-bench-{}", getpid());
  ScratchFolder() { std::filesystem::create_directory(path); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

/// Null, with a note, where there is none.
std::unique_ptr<Backend> find_gpu() {
  try {
    return make_cuda_backend();
  } catch (const NoGpu& reason) {
    print_heading(fmt::format("GPU benchmarks skipped: {}", reason.what()));
    return nullptr;
  }
}

void run(const std::set<std::string>& suites, const SimulationSettings& job, const MicroscopeDraw& draw,
         int small_stacks) {
  if (suites.contains("update")) benchmark_cpu_update();
  if (suites.contains("front-end")) benchmark_cpu_front_end();
  if (suites.contains("inputs")) benchmark_inputs(ScratchFolder().path, job.frame);
  if (suites.contains("outputs")) benchmark_outputs(ScratchFolder().path, {4 * job.frame.rows, 4 * job.frame.columns});
  if (suites == std::set<std::string>{"update"}) return;
  std::unique_ptr<Backend> backend = find_gpu();
  const bool has_gpu = backend != nullptr;
#ifdef FPMKIT_HAS_CUDA
  if (has_gpu && suites.contains("convolution")) benchmark_convolution();
  if (has_gpu && suites.contains("front-end")) benchmark_gpu_front_end();
  if (has_gpu && suites.contains("fft")) benchmark_transforms();
  if (has_gpu && suites.contains("model")) benchmark_model();
  if (has_gpu && suites.contains("jetson")) benchmark_jetson();
#endif
  if (!has_gpu) backend = make_cpu_backend();
  if (has_gpu && suites.contains("shapes")) benchmark_shapes(*backend);
  if (suites.contains("multiplexing")) benchmark_multiplexing(*backend);
  if (suites.contains("microscopes")) benchmark_random_microscopes(*backend, draw);
  if (suites.contains("small-stacks")) benchmark_small_stacks(ScratchFolder().path, small_stacks);
  const bool job_on_gpu =
      has_gpu && (suites.contains("solve") || suites.contains("calibration") || suites.contains("process"));
  if (!job_on_gpu && !suites.contains("cpu-process") && !suites.contains("batch") && !suites.contains("watch")) return;

  const bool is_reference_job =
      job.frame == reference_job().frame && job.board.leds_per_side == reference_job().board.leds_per_side;
  print_heading(fmt::format("The job: {1} x {2} pixels, {0} x {0} LEDs", job.board.leds_per_side, job.frame.rows,
                            job.frame.columns));
  const ScratchFolder folder;
  const std::filesystem::path stack = folder.path / "stack.h5";
  print_figure("simulation to a file, on " + backend->info().name,
               seconds_of([&] { write_simulation(Simulation(job, *backend), OutputFile(stack)); }), "s");
  if (has_gpu && suites.contains("calibration")) benchmark_calibration_time(stack, *backend, is_reference_job);
  backend.reset();

  if (has_gpu && suites.contains("process")) benchmark_whole_process(stack, "cuda", is_reference_job);
  if (suites.contains("cpu-process")) benchmark_whole_process(stack, "cpu", is_reference_job);
  if (suites.contains("batch")) benchmark_batch(stack, has_gpu && is_reference_job);
  if (suites.contains("watch")) benchmark_watch(stack, job, has_gpu && is_reference_job);
  if (has_gpu && suites.contains("solve")) benchmark_solve(stack, is_reference_job);
}

int parse_and_run(int argc, char** argv) {
  const std::vector<std::string> all{"update",      "convolution", "front-end",    "fft",     "model",
                                     "jetson",      "solve",       "calibration",  "process", "cpu-process",
                                     "microscopes", "batch",       "small-stacks", "watch",   "outputs",
                                     "shapes",      "inputs",      "multiplexing"};
  std::vector<std::string> suites{"update", "convolution", "front-end",   "fft",    "model",
                                  "jetson", "solve",       "calibration", "process"};
  SimulationSettings job = reference_job();
  job.phantom = Phantom::tissue;
  std::array size{job.frame.rows, job.frame.columns};

  CLI::App app("Times fpmkit beside its baselines. The job is simulated into the temporary folder.");
  app.add_option("suites", suites, "What to run")->check(CLI::IsMember(all))->capture_default_str();
  app.add_option("--size", size, "The frames' rows and columns")->capture_default_str();
  app.add_option("--leds", job.board.leds_per_side, "LEDs per side")->capture_default_str();
  MicroscopeDraw draw;
  app.add_option("--microscopes", draw.count, "How many random microscopes to calibrate")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--seed", draw.first_seed, "The first one's seed")->capture_default_str();
  app.add_option("--sides", draw.sides, "The least and greatest side of their frames")->capture_default_str();
  int small_stacks = 1000;
  app.add_option("--stacks", small_stacks, "How many small stacks")
      ->check(CLI::Range(8, 100000))
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  job.frame = {size[0], size[1]};
  run({suites.begin(), suites.end()}, job, draw, small_stacks);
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
