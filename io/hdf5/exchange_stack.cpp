#include "io/hdf5/exchange_stack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/hdf5/array_file.hpp"
#include "io/hdf5/camera_record.hpp"
#include "io/hdf5/exchange_layout.hpp"
#include "io/hdf5/exchange_leds.hpp"
#include "io/limits.hpp"
#include "io/pixels/derived_frames.hpp"
#include "io/setup/lighting.hpp"

namespace fpmkit::hdf5 {
namespace {

SharedFrames open_layout_frames(const std::filesystem::path& path, const Reader& file, Recording& recording) {
  Dataset frames = file.open(exchange::frames);
  const Shape& shape = frames.shape;
  if (shape.size() != 3) {
    throw Error(fmt::format("`{}` has shape {}; store it as frames x rows x columns", frames.name, describe(shape)));
  }
  check_stack_size(frames.name, shape[0], shape[1], shape[2]);
  if (recording.leds.leds.size() == shape[2]) {
    recording.count_remark = "the frames seem to be stored last; store them as frames x rows x columns";
  }
  recording.frames_name = frames.name;
  recording.is_exchange_stack = true;
  recording.placement = read_placement(file);
  return open_dataset_frames(path, std::move(frames));
}

SharedFrames open_other_frames(const std::filesystem::path& path, const ReadRequest& request, Recording& recording) {
  const std::unique_ptr<ArrayFile> file = open_array_file(path);
  const ArrayEntry& array = choose_frames(*file, request.setup, std::array<std::string_view, 1>{exchange::frames});
  recording.frames_name = array.name;
  if (!stated(request.setup, "dataset")) recording.notes.push_back(fmt::format("frames from `{}`", array.name));
  return open_array_frames(*file, array, expected_frame_count(request.setup), request);
}

void read_geometry(const Reader& file, const Setup& setup, Recording& recording) {
  const auto scalar = [&](std::string_view key, std::string_view name) {
    return !stated(setup, key) && file.has(name) ? std::optional(file.open(name).scalar()) : std::nullopt;
  };
  const bool lists_all_leds = file.has(exchange::all_leds);
  recording.names = {.wavelength = exchange::wavelength,
                     .camera_pixel = exchange::camera_pixel,
                     .magnification = exchange::magnification,
                     .led_positions = lists_all_leds ? exchange::all_leds : exchange::led_positions,
                     .led_height = exchange::led_height,
                     .numerical_aperture = exchange::numerical_aperture};
  // A colour's own wavelength tells which of three stated ones is meant.
  try {
    if (file.has(exchange::wavelength)) recording.wavelength_m = file.open(exchange::wavelength).scalar();
  } catch (const Error&) {
    if (!stated(setup, "wavelength")) throw;
  }
  recording.camera_pixel_m = scalar("pixel", exchange::camera_pixel);
  recording.magnification = scalar("magnification", exchange::magnification);
  recording.numerical_aperture = scalar(aperture_key, exchange::numerical_aperture);
  recording.height_m = scalar("height", exchange::led_height);
  if (!stated(setup, "board") && !stated(setup, "leds")) recording.leds = read_leds(file);
}

FrameOrientation read_orientation(const Reader& file) {
  if (!file.has(exchange::orientation)) return {};
  const double code = file.open(exchange::orientation).scalar();
  if (code >= 0 && code <= 7 && code == std::floor(code)) return FrameOrientation::from_code(int(code));
  throw Error(fmt::format("`{}` is {:g}; store a whole number from 0 to 7", exchange::orientation, code));
}

float read_saturation(const Reader& file, float largest_value) {
  const double stated = file.scalar_attribute(exchange::saturation).value_or(largest_value);
  if (stated > 0) return std::min(float(stated), largest_value);
  throw Error(fmt::format("the attribute `{}` is {:g}; store the level above zero at which the camera clips",
                          exchange::saturation, stated));
}

std::optional<float> read_noise_before_cleaning(const Reader& file) {
  if (!file.has(exchange::noise_before_cleaning)) return {};
  const auto noise = float(file.open(exchange::noise_before_cleaning).scalar());
  if (noise >= 0 && std::isfinite(noise)) return noise;
  throw Error(
      fmt::format("`{}` is {:g}; store a standard deviation in counts", exchange::noise_before_cleaning, noise));
}

PixelMask read_mask(const Reader& file) {
  if (!file.has(exchange::pixel_mask)) return {};
  const Dataset cell = file.open(exchange::pixel_mask);
  PixelMask mask{0};
  if (cell.shape == Shape{2, 2}) {
    for (unsigned bit = 0; const double measured : cell.values()) mask.bits |= unsigned(measured != 0) << bit++;
  }
  if (mask.bits == 0) throw Error(fmt::format("`{}` must be 2 x 2, with 1 for each measured pixel", cell.name));
  return mask;
}

Recording read_recording(const std::filesystem::path& path, const Reader& file, const ReadRequest& request) {
  Recording recording;
  read_geometry(file, request.setup, recording);
  bool is_layout = file.has(exchange::frames);
  // A profile that names the array of a camera's files also serves for the stacks imported from them.
  if (const auto name = stated(request.setup, "dataset"); is_layout && name && *name != exchange::frames) {
    is_layout = open_array_file(path)->find(*name) == nullptr;
    if (is_layout) recording.notes.push_back(fmt::format("it has no `{}`, so `{}` is read", *name, exchange::frames));
  }
  const SharedFrames stored =
      is_layout ? open_layout_frames(path, file, recording) : open_other_frames(path, request, recording);
  // Other programs have an `orientation` of their own.
  const FrameOrientation orientation =
      is_layout || file.has(exchange::led_positions) ? read_orientation(file) : FrameOrientation{};
  recording.frames = clipping_at(oriented(stored, orientation), read_saturation(file, stored->info().saturation));
  read_camera_record(file, stored->info(), orientation, recording);
  recording.noise_before_cleaning = read_noise_before_cleaning(file);
  recording.mask = read_mask(file);
  return recording;
}

}  // namespace

std::vector<Recording> read_recordings(const std::filesystem::path& path, const ReadRequest& request) {
  const Reader root(path);
  Recording green = read_recording(path, root, request);
  if (!green.is_exchange_stack || !root.has(exchange::red) || !root.has(exchange::blue)) return {green};
  const auto colour = [&](const char* group) {
    const Reader stack(path, group);
    if (!stack.has(exchange::frames))
      throw Error(fmt::format("`{}/{}` is missing; store that colour's frames", group, exchange::frames));
    return read_recording(path, stack, request);
  };
  return {colour(exchange::red), std::move(green), colour(exchange::blue)};
}

}  // namespace fpmkit::hdf5
