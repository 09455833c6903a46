#include "io/arrays/matlab_layouts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "io/arrays/mat_index.hpp"
#include "io/hdf5/array_file.hpp"
#include "io/limits.hpp"
#include "io/pixels/derived_frames.hpp"
#include "io/setup/lighting.hpp"

namespace fpmkit {
namespace {

using namespace std::string_view_literals;
constexpr std::array frame_names{"imlow_HDR"sv, "data"sv, "I_low"sv};

/// Empty if the file has no such array, or the array is not a single number.
std::optional<double> scalar(const ArrayFile& file, std::string_view name, double unit = 1) {
  const ArrayEntry* const array = file.find(name);
  return array && array->count() == 1 ? std::optional(file.values(*array)[0] * unit) : std::nullopt;
}

/// A table of frames x 2, or of 2 x frames, whose first coordinate runs along the image's columns.
LedList directions(const ArrayFile& file, std::string_view name, double sign) {
  const ArrayEntry* const table = file.find(name);
  if (!table) return {};
  if (table->shape.size() != 2 || !std::ranges::contains(table->shape, 2) || table->count() > 2.0 * max_led_count) {
    throw Error(fmt::format("`{}` is {}; store it as frames x 2", name,
                            fmt::join(table->shape.rbegin(), table->shape.rend(), " x ")));
  }
  const std::vector<double> values = file.values(*table);
  LedList list{std::vector<Led>(values.size() / 2), true};
  const std::size_t count = list.leds.size();
  for (std::size_t i = 0; i < count; ++i) {
    list.leds[i].position_m =
        sign * (table->shape[0] == 2 ? Point{values[count + i], values[i]} : Point{values[2 * i + 1], values[2 * i]});
  }
  return list;
}

void read_zheng(const ArrayFile& file, Recording& recording) {
  recording.names.wavelength = "wlength";
  recording.wavelength_m = scalar(file, "wlength");
  recording.placement.board_shift_m = {scalar(file, "yint", 1e-3).value_or(0), scalar(file, "xint", 1e-3).value_or(0)};
  recording.placement.board_rotation_rad = scalar(file, "theta", std::numbers::pi / 180).value_or(0);
  recording.exponent = 2;
}

void read_waller(const ArrayFile& file, Recording& recording) {
  const FieldNames& names = recording.names = {.wavelength = "metadata.illumination.wavelength_um",
                                               .camera_pixel = "metadata.camera.pixel_size_um",
                                               .magnification = "metadata.objective.mag",
                                               .led_positions = "metadata.source_list.na_design",
                                               .led_height = "metadata.illumination.z_distance_mm",
                                               .numerical_aperture = "metadata.objective.na"};
  recording.wavelength_m = scalar(file, names.wavelength, 1e-6);
  recording.camera_pixel_m = scalar(file, names.camera_pixel, 1e-6);
  recording.magnification =
      scalar(file, names.magnification, scalar(file, "metadata.objective.system_mag").value_or(1));
  recording.height_m = scalar(file, names.led_height, 1e-3);
  recording.numerical_aperture = scalar(file, names.numerical_aperture);
  recording.leds = directions(file, names.led_positions, 1);
}

void read_caltech(const ArrayFile& file, Recording& recording) {
  const FieldNames& names = recording.names = {
      .camera_pixel = "dpix_c", .magnification = "mag", .led_positions = "na_calib", .numerical_aperture = "na_cal"};
  recording.camera_pixel_m = scalar(file, names.camera_pixel, 1e-6);
  recording.magnification = scalar(file, names.magnification);
  recording.numerical_aperture = scalar(file, names.numerical_aperture);
  recording.leds = directions(file, names.led_positions, -1);
}

}  // namespace

Recording read_matlab_recording(const std::filesystem::path& path, const ReadRequest& request) {
  const bool is_hdf5 = RawFile(path).head(10) == "MATLAB 7.3";
  const std::unique_ptr<ArrayFile> file = is_hdf5 ? hdf5::open_array_file(path) : open_mat_file(path);
  const ArrayEntry& array = choose_frames(*file, request.setup, frame_names);
  Recording recording{.frames_name = array.name};
  if (&array == file->find("imlow_HDR")) {
    read_zheng(*file, recording);
  } else if (file->find("na_calib") || file->find("dpix_c")) {
    read_caltech(*file, recording);
  } else if (std::ranges::any_of(file->arrays(),
                                 [](const ArrayEntry& each) { return each.name.starts_with("metadata/"); })) {
    read_waller(*file, recording);
  }
  std::optional<int> count = expected_frame_count(request.setup);
  if (!count && !recording.leds.leds.empty()) count = int(recording.leds.leds.size());
  // MATLAB stores a frame column by column.
  recording.frames = oriented(open_array_frames(*file, array, count, request), {.transpose = true});
  return recording;
}

}  // namespace fpmkit
