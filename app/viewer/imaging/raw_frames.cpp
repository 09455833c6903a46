#include "app/viewer/imaging/raw_frames.hpp"

#include <algorithm>

#include "app/viewer/imaging/views.hpp"
#include "reconstruction/core/crop.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/core/statistics.hpp"
#include "reconstruction/front_end/clean_stack.hpp"

namespace fpmkit::viewer {
namespace {

Image<float> whole_frame(const FrameSource& source, int frame) {
  return read_image(source, frame, whole(source.info().microscope.frame));
}

Layer balanced(int channels, std::optional<int> only, const std::function<Image<float>(int)>& intensity) {
  if (only || channels == 1) return layer_of(amplitude_of(intensity(only.value_or(0))));
  std::vector<Layer> planes;
  for (int channel = 0; channel < channels; ++channel) {
    Image<float> plane = amplitude_of(intensity(channel));
    if (plane.pixels.empty() || (channel > 0 && plane.extent != planes[0].extent)) return {};
    const float white = std::max(quantile(plane.pixels, 0.99), 1e-9f);
    for (float& value : plane.pixels) value /= white;
    planes.push_back(layer_of(std::move(plane)));
  }
  return {planes[0].extent, channels, 0, [planes](int plane, Region region) { return planes[plane].read(0, region); }};
}

}  // namespace

RawFrames::RawFrames(std::shared_ptr<const FrameSource> source, Options options)
    : source_(std::move(source)), options_(std::move(options)) {
  options_.denoise = true;
}

RawFrames::~RawFrames() = default;

RawFrames::Frame RawFrames::prepare(int frame, bool cleaned, const std::stop_token& stop) {
  const auto pyramid = [&](Image<float> image) { return std::make_shared<Pyramid>(layer_of(std::move(image)), stop); };
  Image<float> raw = whole_frame(*source_, frame);
  // A larger part would show the circles no better, and slow the scrubbing.
  const Region middle = middle_of(raw.extent, 512);
  const Image<float> part = cropped(raw, middle);
  Frame prepared{.raw = pyramid(std::move(raw))};
  prepared.spectrum = pyramid(log_spectrum(part.extent, [&](Region region) {
    Image<Complex> values(region.extent());
    std::ranges::transform(cropped(part, region).pixels, values.pixels.begin(),
                           [](float value) { return Complex{value, 0}; });
    return values;
  }));
  if (!cleaned) return prepared;
  if (!clean_) clean_ = open_front_end(*source_, options_, stop);
  prepared.clean = clean_ ? pyramid(whole_frame(*clean_, frame)) : prepared.raw;
  return prepared;
}

std::vector<double> mean_levels(const FrameSource& source, const std::stop_token& stop) {
  std::vector<double> levels(source.info().frame_count());
  for (int frame = 0; frame < std::ssize(levels); ++frame) {
    if (stop.stop_requested()) throw Cancelled();
    std::vector<float> values = read_image(source, frame, middle_of(source.info().microscope.frame, 128)).pixels;
    std::erase_if(values, [](float value) { return !std::isfinite(value); });
    levels[frame] = mean(values);
  }
  return levels;
}

int nearest_to_axis(const Microscope& microscope) {
  const auto steepness = [](const Led& led) { return length(led.direction()); };
  return int(std::ranges::min_element(microscope.leds, {}, steepness) - microscope.leds.begin());
}

Layer plain_picture(const Capture& capture, std::optional<int> channel) {
  return balanced(int(capture.channels.size()), channel, [&](int index) {
    const FrameSource& source = *capture.channels[index];
    return whole_frame(source, nearest_to_axis(source.info().microscope));
  });
}

Layer plain_picture(const ResultSource& result, std::optional<int> channel) {
  return balanced(result.channel_count(), channel,
                  [&](int index) { return result.reports()[index].evidence.raw_frame; });
}

}  // namespace fpmkit::viewer
