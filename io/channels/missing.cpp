#include "io/channels/missing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/profile_file.hpp"

namespace fpmkit {
namespace {

std::string_view field_for(std::string_view key, const FieldNames& names) {
  if (key == "wavelength") return names.wavelength;
  if (key == "pixel") return names.camera_pixel;
  if (key == "magnification") return names.magnification;
  if (key == "height") return names.led_height;
  return key == "board" ? names.led_positions : "";
}

std::string example_for(std::string_view key, std::span<const Recording> recordings) {
  const int count = recordings[0].frames->info().count, side = int(std::sqrt(count));
  if (key == "board" && side * side == count) return fmt::format("grid {0}x{0}", side);
  if (key == "wavelength" && recordings.size() == 3) return "630nm, 532nm, 475nm";
  return std::string(setup_spec(key).example);
}

}  // namespace

std::vector<std::string> missing_keys(const Recording& recording, const Setup& setup, const LedList& leds) {
  std::vector<std::string> keys;
  const auto need = [&](const char* key, bool is_known) {
    if (!is_known && !stated(setup, key)) keys.emplace_back(key);
  };
  need("wavelength", recording.wavelength_m.has_value());
  need("pixel", recording.camera_pixel_m.has_value());
  need("magnification", recording.magnification.has_value());
  need("board", !leds.leds.empty());
  need("pitch", !leds.leds.empty() && !stated(setup, "board"));
  const bool lists_heights = std::ranges::any_of(leds.leds, [](const Led& led) { return led.height_m != 0; });
  need("height", recording.height_m || lists_heights || leds.holds_directions);
  return keys;
}

Setup known_setup(std::span<const Recording> recordings, const Setup& setup) {
  Setup known = setup;
  const auto add = [&](const char* key, std::optional<double> value, double scale, const char* unit) {
    if (value) known.emplace(key, fmt::format("{:.9g}{}", *value * scale, unit));
  };
  std::vector<double> wavelengths_nm;
  for (const Recording& each : recordings) {
    if (each.wavelength_m) wavelengths_nm.push_back(*each.wavelength_m * 1e9);
  }
  if (wavelengths_nm.size() == recordings.size())
    known.emplace("wavelength", fmt::format("{:.9g}nm", fmt::join(wavelengths_nm, ", ")));
  add("pixel", recordings[0].camera_pixel_m, 1e6, "um");
  add("magnification", recordings[0].magnification, 1, "");
  add("height", recordings[0].height_m, 1e3, "mm");
  known.erase(aperture_key);
  return known;
}

void throw_incomplete(std::span<const Recording> recordings, const Setup& setup, const std::vector<std::string>& keys,
                      const std::string& reason) {
  const FramesInfo& frames = recordings[0].frames->info();
  std::vector<std::string> names;
  Setup given = setup;
  for (const std::string& key : keys) given.erase(key);
  std::string profile = setup_text(given);
  for (const std::string& key : keys) {
    const std::string_view field = field_for(key, recordings[0].names);
    names.push_back(fmt::format("--{}{}{}", key, key == "board" ? " or --leds" : "",
                                field.empty() ? "" : fmt::format(" (`{}` in the file)", field)));
    profile +=
        fmt::format("{:<20}# {}, as in \"{}\"\n", key + " = \"\"", setup_spec(key).help, example_for(key, recordings));
  }
  profile.pop_back();
  IncompleteSetup error(
      fmt::format("{}: found {} frames of {} x {} pixels, but the setup is missing {}{}\nGive {}, or fill in this "
                  "profile, save it as scope.toml and add --profile scope.toml:\n\n{}",
                  recordings[0].name, frames.count, frames.extent.rows, frames.extent.columns, fmt::join(names, ", "),
                  reason, keys.size() == 1 ? "that flag" : "those flags", profile));
  error.missing_keys = keys;
  error.known = known_setup(recordings, setup);
  error.frame_count = frames.count;
  error.frame = frames.extent;
  throw IncompleteSetup(std::move(error));
}

}  // namespace fpmkit
