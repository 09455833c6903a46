#include "benchmarks/bench.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "app/pipeline/choose_backend.hpp"
#include "benchmarks/table.hpp"
#include "datasets/simulator.hpp"

namespace fpmkit {

namespace fs = std::filesystem;

Bench::Bench() : folder_(fs::temp_directory_path() / fmt::format("fpmkit-bench-{}", getpid())) {
  job.phantom = Phantom::tissue;
}

Bench::~Bench() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

bool Bench::has_gpu() {
  if (!has_gpu_) has_gpu_ = !choose_backend({})->info().is_host;
  return *has_gpu_;
}

fs::path Bench::scratch(std::string_view name) {
  fs::create_directories(folder_ / name);
  return folder_ / name;
}

fs::path Bench::stack() {
  fs::path path = scratch("job") / "stack.h5";
  if (exists(path)) return path;
  print_heading(fmt::format("The job: {1} x {2} pixels, {0} x {0} LEDs", job.board.leds_per_side, job.frame.rows,
                            job.frame.columns));
  const std::unique_ptr<Backend> backend = choose_backend({});
  print_figure("simulation to a file, on " + backend->info().name,
               seconds_of([&] { write_simulation(Simulation(job, *backend), OutputFile(path)); }), "s");
  return path;
}

bool Bench::is_reference_job() const {
  return job.frame == reference_job().frame && job.board.leds_per_side == reference_job().board.leds_per_side;
}

namespace {

void run_verbs(Bench& bench) {
  const std::vector<std::string> small{"small", "odd"};
  const bool chosen = !bench.verb_shapes.empty();
  for (const std::string& shape : chosen ? bench.verb_shapes : small)
    benchmark_verbs(bench.scratch("verbs"), shape, "cpu");
  if (!bench.has_gpu()) return;
  for (const std::string& shape : chosen ? bench.verb_shapes : verb_shape_names())
    benchmark_verbs(bench.scratch("verbs"), shape, "cuda");
}

}  // namespace

std::span<const Suite> suites() {
  constexpr bool usual = true, on_request = false, gpu = true, anywhere = false;
  static const std::vector<Suite> table{
      {"update", usual, anywhere, [](Bench&) { benchmark_cpu_update(); }},
      {"front-end", usual, anywhere, [](Bench&) { benchmark_cpu_front_end(); }},
      {"inputs", on_request, anywhere, [](Bench& b) { benchmark_inputs(b.scratch("inputs"), b.job.frame); }},
      {"outputs", on_request, anywhere,
       [](Bench& b) { benchmark_outputs(b.scratch("outputs"), {4 * b.job.frame.rows, 4 * b.job.frame.columns}); }},
#ifdef FPMKIT_HAS_CUDA
      {"gpu-front-end", usual, gpu, [](Bench&) { benchmark_gpu_front_end(); }},
      {"convolution", usual, gpu, [](Bench&) { benchmark_convolution(); }},
      {"fft", usual, gpu, [](Bench&) { benchmark_transforms(); }},
      {"model", usual, gpu, [](Bench&) { benchmark_model(); }},
      {"jetson", usual, gpu, [](Bench&) { benchmark_jetson(); }},
#endif
      {"shapes", on_request, gpu, [](Bench&) { benchmark_shapes(*choose_backend({})); }},
      {"multiplexing", on_request, anywhere, [](Bench&) { benchmark_multiplexing(*choose_backend({})); }},
      {"drift", on_request, anywhere, [](Bench&) { benchmark_drift(*choose_backend({})); }},
      {"microscopes", on_request, anywhere,
       [](Bench& b) { benchmark_random_microscopes(*choose_backend({}), b.draw); }},
      {"small-stacks", on_request, anywhere,
       [](Bench& b) { benchmark_small_stacks(b.scratch("small"), b.small_stacks); }},
      {"verbs", on_request, anywhere, run_verbs},
      {"calibration", usual, gpu,
       [](Bench& b) { benchmark_calibration_time(b.stack(), *choose_backend({}), b.is_reference_job()); }},
      {"process", usual, gpu, [](Bench& b) { benchmark_whole_process(b.stack(), "cuda", b.is_reference_job()); }},
      {"cpu-process", on_request, anywhere,
       [](Bench& b) { benchmark_whole_process(b.stack(), "cpu", b.is_reference_job()); }},
      {"batch", on_request, anywhere,
       [](Bench& b) { benchmark_batch(b.stack(), b.has_gpu() && b.is_reference_job()); }},
      {"watch", on_request, anywhere,
       [](Bench& b) { benchmark_watch(b.stack(), b.job, b.has_gpu() && b.is_reference_job()); }},
      {"solve", usual, gpu, [](Bench& b) { benchmark_solve(b.stack(), b.is_reference_job()); }},
  };
  return table;
}

}  // namespace fpmkit
