#include "app/pipeline/import_file.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "app/pipeline/file_names.hpp"
#include "io/setup/led_list.hpp"
#include "io/stack_writer.hpp"

namespace fpmkit {
namespace {

constexpr std::size_t pixels_per_load = 1 << 26;

template <class Pixel>
void copy_frames(const FrameSource& stack, StackWriter& writer, const Progress& progress) {
  const Extent frame = stack.info().microscope.frame;
  const std::vector<int> leds = first_leds(stack.info().microscope.leds);
  const std::size_t together = std::clamp<std::size_t>(pixels_per_load / frame.area(), 1, leds.size());
  std::vector<Pixel> pixels(together * frame.area());
  const auto slot = [&](std::size_t i) { return std::span(pixels).subspan(i * frame.area(), frame.area()); };
  for (std::size_t first = 0; first < leds.size(); first += together) {
    progress.update("copying", double(first) / double(leds.size()));
    const std::size_t count = std::min(together, leds.size() - first);
    tbb::parallel_for(
        0uz, count, [&](std::size_t i) { stack.read(leds[first + i], whole(frame), std::as_writable_bytes(slot(i))); });
    for (std::size_t i = 0; i < count; ++i) writer.append(slot(i));
  }
}

}  // namespace

Capture import_file(const ImportJob& job, const Progress& progress) {
  require_hdf5_name(job.output);
  Capture capture = open_as_recorded(job.input, job.options, progress);
  if (capture.profile)
    capture.notes.emplace_back("the profile's calibration is not stored; give it to reconstruct too");
  const std::size_t count = capture.channels.size();
  std::vector<StackInfo> stacks(count);
  for (std::size_t i = 0; i < count; ++i) stacks[i] = capture.channels[i]->info();
  StackWriter writer(OutputFile(job.output, {job.force, capture.files}), stacks, capture.placements);
  for (std::size_t i = 0; i < count; ++i) {
    const auto copy = stacks[i].pixel_type == PixelType::uint16 ? copy_frames<std::uint16_t> : copy_frames<float>;
    copy(*capture.channels[i], writer, progress.part(double(i) / double(count), double(i + 1) / double(count)));
  }
  progress.update("copying", 1);
  writer.finish();
  return capture;
}

}  // namespace fpmkit
