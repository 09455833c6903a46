#include <fmt/format.h>

#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"
#include "datasets/score.hpp"
#include "datasets/simulator.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/reconstruct.hpp"

namespace fpmkit {
namespace {

struct Outcome {
  double psnr_db = 0, seconds = 0;
};

Outcome solve_scene(const SimulationSettings& scene, Backend& backend) {
  const Simulation simulation(scene, backend);
  const MemoryStack frames = MemoryStack::copy_of(simulation);
  MemoryResult result;
  const double seconds = seconds_of([&] { reconstruct(frames, {}, backend, result); });
  const int upsample = result.extent().rows / scene.frame.rows;
  return {score_against_truth(result.amplitude, result.phase, upsample, simulation.truth(), backend).amplitude_psnr_db,
          seconds};
}

}  // namespace

void benchmark_multiplexing(Backend& backend) {
  print_heading("Four LEDs to a dark-field frame, at the same exposure, on " + backend.info().name);
  for (const int leds : {11, 15, 19}) {
    for (const auto& [name, phantom] : phantom_names) {
      if (phantom == Phantom::blank) continue;
      SimulationSettings scene{.board = {.leds_per_side = leds}, .phantom = phantom};
      const Outcome single = solve_scene(scene, backend);
      scene.board.multiplex = 4;
      const Outcome shared = solve_scene(scene, backend);
      print_figure(fmt::format("{}, {} x {} LEDs: loss from {:.1f} dB, in {:.2f} s for {:.2f}", name, leds, leds,
                               single.psnr_db, shared.seconds, single.seconds),
                   single.psnr_db - shared.psnr_db, "dB", Target{Target::at_most, 2});
    }
  }
}

}  // namespace fpmkit
