#include "app/pipeline/denoise_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/file_names.hpp"
#include "io/setup/led_list.hpp"
#include "io/stack_writer.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
#include "reconstruction/front_end/drift.hpp"

namespace fpmkit {
namespace {

constexpr std::size_t pixels_per_cleaning = 1 << 25;

void add_to_summary(const Recipe& recipe, DenoisingSummary& summary) {
  summary.frames += int(recipe.levels.size());
  summary.defects += int(recipe.defects.size());
  summary.noise = std::max(summary.noise, recipe.noise);
  for (const FrameFilter& each : recipe.filters) summary.denoised_frames += each.filter.side > 1;
  for (const FrameLevels& each : recipe.levels) summary.frames_with_stray_light += each.stray != StrayLight{};
  summary.largest_drift_px = std::max(summary.largest_drift_px, largest_drift_px(recipe));
}

void write_frames(const CleanStack& stack, Backend& backend, StackWriter& writer, const Progress& progress) {
  const Extent frame = stack.info().microscope.frame;
  const std::vector<int> stored = first_leds(stack.info().microscope.leds);
  const int count = stack.info().frame_count();
  const int together = int(std::clamp<std::size_t>(pixels_per_cleaning / frame.area(), 1, count));
  std::vector<float> pixels(together * frame.area());
  for (int first = 0; first < count; first += together) {
    progress.update("cleaning", double(first) / count);
    const FrameRange frames{first, std::min(together, count - first)};
    backend.clean(stack, frames, whole(frame), std::as_writable_bytes(std::span(pixels)));
    for (int i = 0; i < frames.count; ++i) {
      if (std::ranges::binary_search(stored, first + i))
        writer.append(std::span(pixels).subspan(i * frame.area(), frame.area()));
    }
  }
}

}  // namespace

DenoisingSummary denoise_file(const DenoisingJob& job, const Progress& progress) {
  require_hdf5_name(job.output);
  const Capture capture = open_input(job.input, job.options, progress);
  if (capture.channels[0]->info().noise_before_cleaning) {
    throw Error(fmt::format("{} has been denoised already; reconstruct it as it is", capture.name));
  }
  OutputFile output(job.output, {job.force, capture.files});
  const std::unique_ptr<Backend> backend = choose_backend(job.options);
  DenoisingSummary summary{.device = backend->info().name, .notes = capture.notes};
  const std::size_t count = capture.channels.size();
  if (count > 1) summary.notes.emplace_back("three colours, each cleaned by itself; the figures cover them all");

  progress.update("measuring", 0);
  std::vector<std::unique_ptr<CleanStack>> stacks(count);
  std::vector<StackInfo> channels(count);
  for (std::size_t i = 0; i < count; ++i) {
    const FrameSource& raw = *capture.channels[i];
    stacks[i] = std::make_unique<CleanStack>(raw, make_recipe(raw, job.options, progress.stop));
    channels[i] = stacks[i]->info();
    add_to_summary(stacks[i]->recipe(), summary);
  }
  StackWriter writer(std::move(output), channels, capture.placements);
  for (std::size_t i = 0; i < count; ++i) {
    write_frames(*stacks[i], *backend, writer, progress.part(double(i) / double(count), double(i + 1) / double(count)));
  }
  progress.update("cleaning", 1);
  writer.finish();
  return summary;
}

}  // namespace fpmkit
