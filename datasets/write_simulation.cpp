#include <deque>
#include <future>

#include "datasets/model/board.hpp"
#include "datasets/simulator.hpp"
#include "io/stack_writer.hpp"

namespace fpmkit {
namespace {

template <class Select>
Image<double> led_table(const std::vector<Led>& leds, Select select) {
  Image<double> table({int(leds.size()), 2});
  for (int row = 0; row < table.extent.rows; ++row) {
    const Point value = std::invoke(select, leds[row]);
    table(row, 0) = value.row;
    table(row, 1) = value.column;
  }
  return table;
}

void write_truth(const Truth& truth, const CameraSettings& camera, StackWriter& writer) {
  const std::vector<Led>& leds = truth.microscope.leds;
  writer.add_truth("amplitude", truth.amplitude);
  writer.add_truth("phase", truth.phase_rad, "rad");
  writer.add_truth("pixel_size", truth.pixel_m, "m");
  writer.add_truth("led_positions", led_table(leds, &Led::position_m), "m");
  writer.add_truth("led_height", leds.front().height_m, "m");
  writer.add_truth("illumination_na", led_table(leds, [](const Led& led) { return led.direction(); }));
  writer.add_truth("brightness", truth.brightness);
  writer.add_truth("zernike", truth.zernike_rad, "rad");
  writer.add_truth("defocus", truth.defocus_m, "m");

  writer.add_truth("photons", camera.photons, "counts");
  writer.add_truth("dark_level", camera.dark_level, "counts");
  writer.add_truth("read_noise", camera.noise ? camera.read_noise : 0, "counts");
}

std::vector<std::uint16_t> render(const FrameSource& frames, int frame) {
  const Extent extent = frames.info().microscope.frame;
  std::vector<std::uint16_t> pixels(extent.area());
  frames.read(frame, whole(extent), std::as_writable_bytes(std::span(pixels)));
  return pixels;
}

}  // namespace

void write_simulation(const Simulation& simulation, OutputFile output, const Progress& progress) {
  write_simulation(simulation, simulation.truth(), simulation.settings().camera, std::move(output), progress);
}

void write_simulation(const FrameSource& frames, const Truth& truth, const CameraSettings& camera, OutputFile output,
                      const Progress& progress) {
  // One frame is being exposed, one gets its noise and one waits, while this thread writes a fourth.
  constexpr int frames_ahead = 3;
  std::vector<int> first_leds;
  for (int led = 0; led < frames.info().frame_count(); ++led) {
    if (lit_together(frames.info().microscope.leds, led)[0] == led) first_leds.push_back(led);
  }
  const int count = int(first_leds.size());
  StackWriter writer(std::move(output), frames.info().microscope, camera.saturation);
  std::deque<std::future<std::vector<std::uint16_t>>> pending;
  for (int frame = 0; frame < count; ++frame) {
    progress.update("simulating", double(frame) / count);
    for (int next = frame + int(pending.size()); next < std::min(count, frame + 1 + frames_ahead); ++next) {
      pending.push_back(std::async(std::launch::async, render, std::cref(frames), first_leds[next]));
    }
    writer.append(pending.front().get());
    pending.pop_front();
  }
  write_truth(truth, camera, writer);
  progress.update("simulating", 1);
  writer.finish();
}

}  // namespace fpmkit
