#include "io/stack_writer.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "io/hdf5/exchange_layout.hpp"
#include "io/hdf5/writer.hpp"
#include "io/limits.hpp"
#include "io/setup/led_list.hpp"
#include "reconstruction/core/profile.hpp"

namespace fpmkit {
namespace {

hdf5::Shape shape_of(Extent extent) { return {hsize_t(extent.rows), hsize_t(extent.columns)}; }

/// The layout's own table has each frame's first LED, moved along its ray to one plane. Others follow in full.
void write_leds(hdf5::Writer& file, const std::string& group, const Microscope& microscope) {
  const double height_m = board_height_m(microscope);
  const std::vector<int> frames = frames_of(microscope.leds);
  std::vector<double> in_plane_m, in_space_m;
  bool is_level = true;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Led& led = microscope.leds[i];
    const Point moved_m = height_m / led.height_m * led.position_m;
    if (std::cmp_equal(frames[i], in_plane_m.size() / 2))
      in_plane_m.insert(in_plane_m.end(), {moved_m.row, moved_m.column});
    in_space_m.insert(in_space_m.end(), {led.position_m.row, led.position_m.column, led.height_m});
    is_level = is_level && led.height_m == height_m;
  }
  file.add_array(group + exchange::led_positions, in_plane_m, {in_plane_m.size() / 2, 2}, "m");
  file.add_scalar(group + exchange::led_height, height_m, "m");
  const bool is_multiplexed = in_plane_m.size() / 2 < frames.size();
  if (is_multiplexed || !is_level) file.add_array(group + exchange::all_leds, in_space_m, {frames.size(), 3}, "m");
  if (is_multiplexed) file.add_array(group + exchange::led_frames, frames, {frames.size()});
}

void write_placement(hdf5::Writer& file, const std::string& group, const BoardPlacement& placement) {
  const auto [shift_m, rotation_rad, includes_slide] = placement;
  if (shift_m != Point{})
    file.add_array(group + exchange::board_shift, std::vector{shift_m.row, shift_m.column}, {2}, "m");
  if (rotation_rad != 0) file.add_scalar(group + exchange::board_rotation, rotation_rad, "rad");
  if (includes_slide) file.add_scalar(group + exchange::includes_slide, 1);
}

void write_optics(hdf5::Writer& file, const std::string& group, const Optics& optics) {
  file.add_scalar(group + exchange::wavelength, optics.wavelength_m, "m");
  file.add_scalar(group + exchange::camera_pixel, optics.camera_pixel_m, "m");
  file.add_scalar(group + exchange::magnification, optics.magnification);
  if (optics.numerical_aperture > 0) file.add_scalar(group + exchange::numerical_aperture, optics.numerical_aperture);
}

void write_camera(hdf5::Writer& file, const std::string& group, const StackInfo& stack) {
  if (std::isfinite(stack.saturation)) file.set_attribute("/" + group, exchange::saturation, double(stack.saturation));
  if (stack.noise_before_cleaning)
    file.add_scalar(group + exchange::noise_before_cleaning, *stack.noise_before_cleaning, "counts");
  if (const PixelMask mask = stack.mask; mask != PixelMask{}) {
    const std::vector<std::int32_t> cell{mask.measures(0, 0), mask.measures(0, 1), mask.measures(1, 0),
                                         mask.measures(1, 1)};
    file.add_array(group + exchange::pixel_mask, cell, {2, 2});
  }
  if (!stack.camera) return;
  const auto& [dark, flat, exposures_s] = *stack.camera;
  if (!dark.pixels.empty()) file.add_array(group + exchange::dark_frame, dark.pixels, shape_of(dark.extent), "counts");
  if (!flat.pixels.empty()) file.add_array(group + exchange::flat_frame, flat.pixels, shape_of(flat.extent), "counts");
  if (exposures_s.empty()) return;
  std::vector<double> stored_s;
  for (const int led : first_leds(stack.microscope.leds)) stored_s.push_back(exposures_s.at(led));
  file.add_array(group + exchange::exposures, stored_s, {stored_s.size()}, "s");
}

StackInfo camera_stack(const Microscope& microscope, std::optional<std::uint16_t> saturation) {
  StackInfo stack{microscope};
  if (saturation) stack.saturation = *saturation;
  return stack;
}

}  // namespace

struct StackWriter::State {
  struct Channel {
    hdf5::Storage storage;
    hdf5::Element element;
    std::size_t frame_pixels, frame_count, frames_written = 0;
  };

  State(OutputFile output, std::span<const StackInfo> stacks, std::span<const BoardPlacement> placements)
      : file(std::move(output)) {
    if (stacks.size() != 1 && stacks.size() != 3) throw std::logic_error("a stack has one channel or three");
    for (std::size_t i = 0; i < stacks.size(); ++i) {
      const bool at_root = i == stacks.size() / 2;
      const std::string name = i == 0 ? exchange::red : exchange::blue;
      if (!at_root) file.add_group(name);
      const std::string group = at_root ? "" : name + "/";
      add_channel(group, stacks[i]);
      if (i < placements.size()) write_placement(file, group, placements[i]);
    }
  }

  void add_channel(const std::string& group, const StackInfo& stack) {
    const Microscope& microscope = stack.microscope;
    const hdf5::Shape shape{hsize_t(count_frames(microscope.leds)), hsize_t(microscope.frame.rows),
                            hsize_t(microscope.frame.columns)};
    check_stack_size(exchange::frames, shape[0], shape[1], shape[2]);
    write_leds(file, group, microscope);
    write_optics(file, group, microscope.optics);
    write_camera(file, group, stack);
    const auto element = stack.pixel_type == PixelType::uint16 ? hdf5::Element::uint16 : hdf5::Element::float32;
    channels.push_back(
        {file.reserve(group + exchange::frames, element, shape, "counts"), element, microscope.frame.area(), shape[0]});
  }

  template <class Pixel>
  void append(std::span<const Pixel> frame) {
    if (channels_written == channels.size()) throw std::logic_error("the stack has all its frames");
    Channel& channel = channels[channels_written];
    if (frame.size() != channel.frame_pixels || hdf5::element_of(Pixel{}) != channel.element) {
      throw std::logic_error("a frame must have the stack's extent and pixel type");
    }
    file.write(channel.storage, channel.frames_written * channel.frame_pixels, frame);
    if (++channel.frames_written == channel.frame_count) ++channels_written;
  }

  /// Only a file with some truth has the group.
  std::string truth_path(const std::string& name) {
    if (!std::exchange(has_truth, true)) file.add_group("truth");
    return "truth/" + name;
  }

  hdf5::Writer file;
  std::vector<Channel> channels;
  std::size_t channels_written = 0;
  bool has_truth = false;
};

StackWriter::StackWriter(OutputFile output, std::span<const StackInfo> channels,
                         std::span<const BoardPlacement> placements)
    : state_(std::make_unique<State>(std::move(output), channels, placements)) {}

StackWriter::StackWriter(OutputFile output, const Microscope& microscope, std::optional<std::uint16_t> saturation)
    : StackWriter(std::move(output), std::vector{camera_stack(microscope, saturation)}) {}

StackWriter::~StackWriter() = default;

void StackWriter::append(std::span<const std::uint16_t> frame) { state_->append(frame); }
void StackWriter::append(std::span<const float> frame) { state_->append(frame); }

void StackWriter::add_truth(const std::string& name, const Image<float>& image, const std::string& unit) {
  state_->file.add_array(state_->truth_path(name), image.pixels, shape_of(image.extent), unit);
}

void StackWriter::add_truth(const std::string& name, const Image<double>& table, const std::string& unit) {
  state_->file.add_array(state_->truth_path(name), table.pixels, shape_of(table.extent), unit);
}

void StackWriter::add_truth(const std::string& name, const std::vector<double>& list, const std::string& unit) {
  state_->file.add_array(state_->truth_path(name), list, {list.size()}, unit);
}

void StackWriter::add_truth(const std::string& name, double value, const std::string& unit) {
  state_->file.add_scalar(state_->truth_path(name), value, unit);
}

void StackWriter::finish() {
  if (state_->channels_written != state_->channels.size()) throw std::logic_error("a stack lacks frames");
  state_->file.commit();
}

}  // namespace fpmkit
