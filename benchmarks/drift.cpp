#include <fmt/format.h>

#include <random>

#include "app/pipeline/process_capture.hpp"
#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"
#include "datasets/score.hpp"
#include "datasets/simulator.hpp"
#include "reconstruction/core/memory_stack.hpp"

namespace fpmkit {
namespace {

enum class Motion { steady, walk, jump };

/// The frame nearest the axis stays where it is, since the picture is scored there.
std::vector<Point> drift_track_px(Motion motion, std::span<const Led> leds) {
  std::mt19937 random(1);
  const double frames = double(leds.size());
  std::normal_distribution<double> step(0, 3 / std::sqrt(2 * frames));
  std::vector<Point> track(leds.size());
  for (std::size_t frame = 1; frame < track.size(); ++frame) {
    track[frame] = motion == Motion::steady       ? double(frame) / frames * Point{3.2, -2.4}
                   : motion == Motion::walk       ? track[frame - 1] + Point{step(random), step(random)}
                   : double(frame) > 0.3 * frames ? Point{1.2, 1.6}
                                                  : Point{};
  }
  const Point origin =
      track[std::ranges::min_element(leds, {}, [](const Led& led) { return length(led.direction()); }) - leds.begin()];
  for (Point& place : track) place = place - origin;
  return track;
}

double processed_psnr_db(const SimulationSettings& scene, const Options& options, Backend& backend) {
  const Simulation simulation(scene, backend);
  MemoryResult result;
  process_channel({.channels = {std::make_shared<MemoryStack>(MemoryStack::copy_of(simulation))}}, 0, {options},
                  backend, result);
  const int upsample = result.extent().rows / scene.frame.rows;
  return score_against_truth(result.amplitude, result.phase, upsample, simulation.truth(), backend).amplitude_psnr_db;
}

}  // namespace

void benchmark_drift(Backend& backend) {
  print_heading("Amplitude PSNR in dB of a drifting specimen, on " + backend.info().name);
  for (const auto& [specimen, phantom] : {std::pair("tissue", Phantom::tissue), {"chart", Phantom::usaf}}) {
    for (const auto& [order, layout] : {std::pair("outwards", BoardLayout::rings), {"row by row", BoardLayout::grid}}) {
      SimulationSettings scene{.frame = {128, 128}, .board = {.layout = layout}, .phantom = phantom};
      const double still_db = processed_psnr_db(scene, {}, backend);
      for (const auto& [name, motion] : {std::pair("4 pixels, steadily", Motion::steady),
                                         {"a walk of 3 pixels", Motion::walk},
                                         {"a jump of 2 pixels", Motion::jump}}) {
        scene.drift_px = drift_track_px(motion, stated_microscope(scene).leds);
        const TableCell cells[] = {{"left in", processed_psnr_db(scene, {.denoise = false}, backend)},
                                   {"removed", processed_psnr_db(scene, {}, backend)},
                                   {"no drift", still_db}};
        print_row(fmt::format("{}, lit {}: {}", specimen, order, name), cells);
      }
    }
  }
}

}  // namespace fpmkit
