#include "app/pipeline/watch/watch.hpp"

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr double frames_per_s = 34;

void write_tiff(const fs::path& path, Extent extent, std::span<std::byte> pixels) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpen(path.c_str(), "w"), TIFFClose);
  if (!file) throw Error("cannot write " + path.string());
  TIFFSetField(file.get(), TIFFTAG_IMAGELENGTH, extent.rows);
  TIFFSetField(file.get(), TIFFTAG_IMAGEWIDTH, extent.columns);
  TIFFSetField(file.get(), TIFFTAG_BITSPERSAMPLE, 16);
  TIFFSetField(file.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  if (TIFFWriteRawStrip(file.get(), 0, pixels.data(), std::ssize(pixels)) < 0)
    throw Error("cannot write " + path.string());
}

Setup setup_of(const SimulationSettings& job) {
  return {{"wavelength", fmt::format("{:g}nm", 1e9 * job.optics.wavelength_m)},
          {"pixel", fmt::format("{:g}um", 1e6 * job.optics.camera_pixel_m)},
          {"magnification", fmt::to_string(job.optics.magnification)},
          {aperture_key, fmt::to_string(job.optics.numerical_aperture)},
          {"board", fmt::format("grid {0}x{0}", job.board.leds_per_side)},
          {"pitch", fmt::format("{:g}mm", 1e3 * job.board.pitch_m)},
          {"height", fmt::format("{:g}mm", 1e3 * job.board.height_m)},
          {"order", "rows"}};
}

}  // namespace

void benchmark_watch(const fs::path& stack, const SimulationSettings& job, bool is_reference_job) {
  const fs::path camera = stack.parent_path() / "camera";
  fs::create_directories(camera);
  const std::shared_ptr<const FrameSource> source = open_input({.paths = {stack}}).channels[0];
  const WatchJob watch{
      .folder = camera,
      .settings = {.output_folder = stack.parent_path() / "watched", .input = {.setup = setup_of(job)}},
      .stack_count = 1};
  std::atomic<int> written = 0;
  int backlog = 0, seen = 0;
  Clock::time_point finished;
  const WatchEvents events{
      [&](const fs::path&, int landed, int) { backlog = std::max(backlog, written - std::exchange(seen, landed)); },
      [&](const StackOutcome&) { finished = Clock::now(); }};
  std::packaged_task<std::vector<StackOutcome>(const std::stop_token&)> task(
      [&](const std::stop_token& stop) { return watch_folder(watch, events, {.stop = stop}); });
  std::future<std::vector<StackOutcome>> outcomes = task.get_future();
  const std::jthread watching(std::move(task));

  std::vector<std::byte> pixels(job.frame.area() * sizeof(std::uint16_t));
  const auto start = Clock::now() + std::chrono::seconds(2);  // as a user starts the watch first
  for (; written < source->info().frame_count(); ++written) {
    source->read(written, whole(job.frame), pixels);
    std::this_thread::sleep_until(start + std::chrono::duration<double>(written / frames_per_s));
    write_tiff(camera / fmt::format("frame_{}.tif", written.load()), job.frame, pixels);
  }
  const auto last_frame = Clock::now();
  const StackOutcome outcome = outcomes.get().at(0);
  if (!outcome.has_result()) throw Error(outcome.error);

  const auto seconds = [](Clock::duration time) { return std::chrono::duration<double>(time).count(); };
  print_heading("fpmkit watch, all defaults, on uncompressed TIFF frames");
  print_figure("frames arrived at", (written - 1) / seconds(last_frame - start), "frames/s");
  print_figure("most frames that had landed and were not yet taken in", backlog, "frames");
  print_figure("from the last frame to the result", seconds(finished - last_frame), "s",
               is_reference_job ? std::optional(Target{Target::at_most, 1.5}) : std::nullopt);
}

}  // namespace fpmkit
