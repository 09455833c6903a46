#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/process_capture.hpp"
#include "app/pipeline/watch/rehearsal.hpp"
#include "benchmarks/run_program.hpp"
#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"
#include "datasets/simulator.hpp"
#include "io/result_writer.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

constexpr int large_stacks = 8, distinct_small_stacks = 8;

/// A stack in memory, in its own pixel type.
class LoadedStack final : public FrameSource {
 public:
  explicit LoadedStack(const FrameSource& source) : source_(source), frames_(source.info().frame_count()) {}

  void load() {
    tbb::parallel_for(0, info().frame_count(), [&](int frame) {
      frames_[frame].resize(info().microscope.frame.area() * pixel_bytes(info().pixel_type));
      source_.read(frame, whole(info().microscope.frame), frames_[frame]);
    });
  }

  const StackInfo& info() const override { return source_.info(); }
  void read(int frame, Region region, std::span<std::byte> pixels) const override {
    const std::size_t bytes = pixel_bytes(info().pixel_type), columns = info().microscope.frame.columns;
    for (int row = 0; row < region.rows; ++row) {
      std::memcpy(&pixels[bytes * row * region.columns],
                  &frames_[frame][bytes * ((region.row + row) * columns + region.column)], bytes * region.columns);
    }
  }

 private:
  const FrameSource& source_;
  std::vector<std::vector<std::byte>> frames_;
};

double slowest_stage_seconds(const fs::path& stack) {
  Capture capture = open_input({.paths = {stack}});
  const std::shared_ptr<const FrameSource> file = capture.channels[0];
  const auto loaded = std::make_shared<LoadedStack>(*file);
  capture.channels[0] = loaded;
  const std::unique_ptr<Backend> backend = choose_backend({});
  NoResult nowhere;
  MemoryResult result;

  const double reading = median_seconds(3, [&] { loaded->load(); });
  process_channel(capture, 0, {}, *backend, result);
  const double processing = median_seconds(3, [&] { process_channel(capture, 0, {}, *backend, nowhere); });
  int written = 0;
  const double writing = median_seconds(
      3, [&] { write_result(OutputFile(stack.parent_path() / fmt::format("written-{}.h5", written++)), result); });
  print_figure("one stack: reading alone", reading, "s");
  print_figure("one stack: all processing alone", processing, "s");
  print_figure("one stack: writing alone", writing, "s");
  return std::max({reading, processing, writing});
}

/// Hard links, which a batch takes as stacks of their own.
fs::path make_copies(const std::vector<fs::path>& stacks, int count) {
  fs::path folder = stacks[0].parent_path() / fmt::format("{}-stacks", count);
  fs::create_directory(folder);
  for (int i = 0; i < count; ++i) fs::create_hard_link(stacks[i % stacks.size()], folder / fmt::format("{}.h5", i));
  return folder;
}

struct BatchCost {
  double seconds = 0, peak_bytes = 0;
};

BatchCost time_batch(const fs::path& folder, std::vector<std::string> flags = {}) {
  const fs::path results = folder.parent_path() / "results";
  flags.insert(flags.begin(), {"batch", folder, "-o", results, "--quiet"});
  BatchCost cost;
  cost.seconds = seconds_of([&] { cost.peak_bytes = run_fpmkit(flags); });
  fs::remove_all(results);
  return cost;
}

}  // namespace

void benchmark_batch(const fs::path& stack, bool is_reference_job) {
  print_heading(fmt::format("fpmkit batch of {} stacks, all defaults, from the page cache", large_stacks));
  const double stage_seconds = slowest_stage_seconds(stack);
  const BatchCost cost = time_batch(make_copies({stack}, large_stacks));
  print_figure("whole process", cost.seconds, "s");
  print_figure("against the slowest stage", cost.seconds / (large_stacks * stage_seconds), "x",
               is_reference_job ? std::optional(Target{Target::at_most, 1.25}) : std::nullopt);
  print_figure("peak host memory", 1e-9 * cost.peak_bytes, "GB");
}

void benchmark_small_stacks(const fs::path& folder, int count) {
  print_heading(fmt::format("fpmkit batch of {} stacks of 128 x 128 x 225, with one profile; whole process", count));
  std::vector<fs::path> stacks;
  for (const auto backend = choose_backend({}); stacks.size() < distinct_small_stacks;) {
    stacks.push_back(folder / fmt::format("small-{}.h5", stacks.size()));
    const SimulationSettings scene{
        .frame = {128, 128}, .board = {.leds_per_side = 15}, .phantom = Phantom::tissue, .seed = stacks.size()};
    write_simulation(Simulation(scene, *backend), OutputFile(stacks.back()));
  }
  const std::string profile = folder / "profile.toml";
  run_fpmkit({"calibrate", stacks[0], "-o", profile, "--quiet"});

  const std::vector<std::string> flags{"--profile", profile};
  const BatchCost cost = time_batch(make_copies(stacks, count), flags);
  print_figure("rate", count / cost.seconds, "stacks/s", Target{Target::at_least, 100});
  print_figure("peak host memory", 1e-9 * cost.peak_bytes, "GB");
  print_figure("the same for a quarter of the stacks",
               1e-9 * time_batch(make_copies(stacks, count / 4), flags).peak_bytes, "GB");
}

}  // namespace fpmkit
