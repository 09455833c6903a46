#include <fmt/format.h>

#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"
#include "datasets/simulator.hpp"
#include "gpu/cuda_backend.hpp"
#include "io/setup/board.hpp"
#include "io/stack_reader.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/plan/partition.hpp"
#include "reconstruction/reconstruct.hpp"
#include "reconstruction/solve/solve_batch.hpp"

namespace fpmkit {
namespace {

/// From raw frames on the device to the blended amplitude and phase on the device.
double time_solve(const FrameSource& source, Options options, std::optional<Target> target = {}) {
  options.iterations = 20;
  options.refine = false;
  const auto backend = make_cuda_backend(options);
  const DeviceInfo device = backend->info();
  const Plan plan = make_plan(source.info(), options, device.largest_tile);
  const Partition pieces = partition(plan, device);
  const auto workspace = backend->open(plan, plan.grid.count());
  TileShelf shelf(plan, *workspace, plan.grid.count());
  std::vector<std::unique_ptr<Band>> bands;
  bands.reserve(pieces.bands.size());
  for (const Partition::Piece& band : pieces.bands) bands.push_back(backend->load(source, band.region, {}));

  const double seconds = median_seconds(3, [&] {
    for (std::size_t i = 0; i < bands.size(); ++i) {
      for (const TileRange tiles : pieces.bands[i].batches)
        solve_batch(plan, *workspace, *bands[i], tiles, [](const SweepState&) {});
    }
    workspace->blend(match_tiles(plan, *workspace, shelf), 0, plan.output_extent().rows);
  });
  const std::string cap = options.shared_memory_kb ? fmt::format(", capped at {} KB", *options.shared_memory_kb) : "";
  print_figure(fmt::format("{} tiles of {}, {}{}", plan.grid.count(), plan.shape.side, workspace->method(), cap),
               seconds, "s", target);
  return seconds;
}

}  // namespace

void benchmark_solve(const std::filesystem::path& stack, bool is_reference_job) {
  const auto target = [&](Target::Kind kind, double bound) {
    return is_reference_job ? std::optional(Target{kind, bound}) : std::nullopt;
  };
  const auto source = open_stack(stack);
  print_heading("Solve with stitching, 20 sweeps, on " + make_cuda_backend()->info().name);
  const double baseline = time_solve(*source, {.kernel = KernelChoice::staged});
  const double fused = time_solve(*source, {}, target(Target::at_most, 0.37));
  print_figure("  speed against the staged baseline", baseline / fused, "x", target(Target::at_least, 4));
  const double capped = time_solve(*source, {.shared_memory_kb = 99});
  print_figure("  speed against the staged baseline", baseline / capped, "x", target(Target::at_least, 3));
  for (const int cap_kb : {64, 48}) time_solve(*source, {.shared_memory_kb = cap_kb});
}

void benchmark_shapes(Backend& gpu) {
  const auto time_scene = [&](const char* name, SimulationSettings scene, std::optional<Target> target = {}) {
    print_heading(fmt::format("Solve with stitching, 20 sweeps: {}", name));
    scene.phantom = Phantom::tissue;
    const MemoryStack frames = MemoryStack::copy_of(Simulation(scene, gpu));
    return time_solve(frames, {}, target) / double(scene.frame.area() * frames.info().frame_count());
  };
  const BoardSettings board = reference_job().board;
  time_scene("256 x 256 x 361", {.frame = {256, 256}, .board = board}, Target{Target::at_most, 0.025});
  time_scene("512 x 512 x 361", {.frame = {512, 512}, .board = board}, Target{Target::at_most, 0.04});
  time_scene("128 x 128 x 225", {.frame = {128, 128}, .board = {.leds_per_side = 15}});

  const double reference = time_scene("the reference job", reference_job());
  const auto listed = [](const char* text) {
    return BoardSettings{.layout = BoardLayout::listed, .places = board_places(parse_board(text))};
  };
  const std::pair<const char*, SimulationSettings> shapes[] = {
      {"1080 x 1440 x 64",
       {{1080, 1440}, {532e-9, 0.1, 3.45e-6, 3}, {.leds_per_side = 8, .pitch_m = 8e-3, .height_m = 0.18}}},
      {"2160 x 2560 x 293, a disc", {.frame = {2160, 2560}, .board = listed("disc 19")}},
      {"1200 x 1200 x 93, in rings", {.frame = {1200, 1200}, .board = listed("rings 1,8,12,16,24,32")}},
      {"1024 x 1024 x 121 at NA 0.4", {{1024, 1024}, {532e-9, 0.4, 6.5e-6, 20}, {.pitch_m = 8e-3, .height_m = 0.05}}},
      {"1001 x 1337 x 169", {.frame = {1001, 1337}, .board = {.leds_per_side = 13}}}};
  for (const auto& [name, scene] : shapes) {
    print_figure("  time for a pixel, against the reference job's", time_scene(name, scene) / reference, "x",
                 Target{Target::at_most, 1.5});
  }
}

}  // namespace fpmkit
