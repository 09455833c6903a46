#include "io/channels/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/setup/lighting.hpp"
#include "io/setup/statements.hpp"

namespace fpmkit {
namespace {

/// For messages: where the LEDs were stated.
std::string_view source_of_leds(const Recording& recording, const Setup& setup) {
  if (const auto list = stated(setup, "leds")) return is_inline_list(*list) ? "leds" : *list;
  return stated(setup, "board").value_or(recording.leds.leds.empty() ? "leds" : recording.names.led_positions);
}

}  // namespace

void settle_exposures(Recording& recording, const Setup& setup, const LedList& list) {
  if (recording.noise_before_cleaning) return;  // cleaning has levelled the exposures, and merged the brackets
  const std::size_t count = recording.frames->info().count;
  if (list.exposures_s.size() == count) recording.exposures_s = list.exposures_s;
  const std::optional<std::string_view> text = stated(setup, "exposures");
  if (!text) return;
  const std::vector<double> times_s = parse_exposures_s(*text);
  const std::size_t patterns = count_frames(list.leds);
  const bool list_repeats =
      patterns > 1 && list.leds[0].position_m == list.leds[1].position_m && count % times_s.size() == 0;
  if (times_s.size() > 1 && times_s.size() != count && times_s.size() * patterns != count && !list_repeats) {
    throw Error(fmt::format("it has {} frames, but {} LEDs with {} exposures each take {}; {}", count, patterns,
                            times_s.size(), patterns * times_s.size(),
                            recording.count_remark.empty() ? "give the times of one bracket, or one for each frame"
                                                           : recording.count_remark));
  }
  recording.exposures_s.resize(count);
  for (std::size_t i = 0; i < count; ++i) recording.exposures_s[i] = times_s[i % times_s.size()];
}

std::vector<Led> leds_for_frames(const Recording& recording, const Setup& setup, const std::vector<Led>& listed) {
  const int count = recording.frames->info().count, patterns = count_frames(listed);
  std::vector<Led> leds = bracketed_leds(listed, count, recording.exposures_s);
  if (!leds.empty()) return leds;
  std::string remedy = recording.count_remark.empty() ? "give one LED position for each frame" : recording.count_remark;
  if (count % patterns == 0) remedy += "; if each LED was exposed several times, state the --exposures";
  throw Error(fmt::format("{} has {} frames but `{}` has {} {}; {}",
                          recording.frames_name.empty() ? "it" : "`" + recording.frames_name + "`", count,
                          source_of_leds(recording, setup), patterns,
                          patterns == std::ssize(listed) ? "LEDs" : "patterns of LEDs", remedy));
}

Microscope settle_microscope(const Recording& recording, const Setup& setup, LedList list) {
  FieldNames names = recording.names;
  const auto value = [&](std::string_view key, auto parse, std::optional<double> own, std::string_view& name) {
    const std::optional<std::string_view> text = stated(setup, key);
    if (text || name.empty()) name = key;
    return text ? parse(*text) : own.value_or(0);
  };
  const Optics optics{
      .wavelength_m = recording.wavelength_m.value_or(0),
      .numerical_aperture = value(aperture_key, parse_aperture, recording.numerical_aperture, names.numerical_aperture),
      .camera_pixel_m = value("pixel", parse_camera_pixel_m, recording.camera_pixel_m, names.camera_pixel),
      .magnification = value("magnification", parse_magnification, recording.magnification, names.magnification)};
  if (!stated(setup, aperture_key) && !recording.numerical_aperture) names.numerical_aperture = "";
  names.led_positions = source_of_leds(recording, setup);

  const bool lists_heights = std::ranges::any_of(list.leds, [](const Led& led) { return led.height_m != 0; });
  if (lists_heights || !recording.height_m) names.led_height = stated(setup, "height") ? "height" : names.led_positions;
  const bool is_file_height_zero = !lists_heights && !stated(setup, "height") && recording.height_m == 0;
  const BoardPlacement& own = recording.placement;
  for (Led& led : list.leds) {
    if (!lists_heights) led.height_m = recording.height_m.value_or(0);
    if (stated(setup, "board")) led.position_m = rotated(led.position_m + own.board_shift_m, own.board_rotation_rad);
  }
  // A height of 0 in the file is a mistake to report, and not a height to assume.
  const std::vector<Led> placed = is_file_height_zero ? list.leds : placed_leds(list, setup);
  Microscope microscope{optics, leds_for_frames(recording, setup, placed), recording.frames->info().extent};
  check_plausible(microscope, names);
  return microscope;
}

}  // namespace fpmkit
