#include "io/setup/setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/setup/board.hpp"
#include "io/setup/statements.hpp"

namespace fpmkit {
namespace {

template <class Parse>
SetupSpec parsed_by(Parse parse, SetupSpec spec) {
  spec.check = [parse, key = spec.key, example = spec.example](std::string_view text) {
    try {
      parse(text);
    } catch (const Error& error) {
      throw Error(fmt::format("{} cannot be \"{:.80}\": {}, as in \"{}\"", key, text, error.what(), example));
    }
  };
  return spec;
}

SetupSpec any_text(SetupSpec spec) {
  spec.check = [](std::string_view) {};
  return spec;
}

SetupSpec file_name(SetupSpec spec) {
  spec.names_file = true;
  return any_text(std::move(spec));
}

}  // namespace

std::span<const SetupSpec> setup_table() {
  static const std::vector<SetupSpec> table{
      parsed_by(parse_wavelengths_m, {"wavelength", "The light's wavelength, or three for colour", false, "532nm"}),
      parsed_by(parse_camera_pixel_m, {"pixel", "The side of the camera's own pixel", false, "6.5um"}),
      parsed_by(parse_magnification, {"magnification", "From the specimen to the camera", false, "4"}),
      parsed_by(parse_board,
                {"board", "The lit LEDs: grid ROWSxCOLUMNS, disc WIDTH or rings COUNTS", false, "grid 15x15"}),
      parsed_by(parse_pitch_m, {"pitch", "From one LED, or ring, to the next", false, "4mm"}),
      parsed_by(parse_height_m, {"height", "From the LEDs to the specimen, or to its slide", false, "70mm"}),
      parsed_by(parse_order, {"order",
                              "How the LEDs were lit: auto, rows or columns [snake] [from bottom right], or "
                              "spiral [up left] [inward]",
                              false, "rows snake"}),
      file_name(
          {"leds", "In place of a board: a CSV list of positions or NAs, or illuminate's JSON", true, "leds.csv"}),
      parsed_by(parse_slide, {"slide", "The thickness and index of glass below the specimen", true, "1mm 1.52"}),
      parsed_by(parse_exponent,
                {"values", "What pixels hold: intensity, amplitude, or the power that makes them intensity", true,
                 "amplitude"}),
      parsed_by(parse_bayer, {"bayer",
                              "The colours of a raw sensor's first 2 x 2 pixels",
                              true,
                              "rggb",
                              {"rggb", "bggr", "grbg", "gbrg"}}),
      parsed_by(parse_exposures_s,
                {"exposures", "The times that each LED was exposed for in turn, or one for each frame", true,
                 "2ms, 20ms, 200ms"}),
      parsed_by(parse_saturation, {"saturation", "The stored value at which the camera clips", true, "4095"}),
      file_name({"dark", "A file or folder of frames with no light", true, "dark.tif"}),
      file_name({"flat", "A file or folder of bright-field frames with no specimen", true, "flat.tif"}),
      any_text({"dataset", "The array that holds the frames, in an HDF5 or MAT file", true, "scan/images"}),
  };
  return table;
}

const SetupSpec& setup_spec(std::string_view key) {
  static const SetupSpec aperture = parsed_by(parse_aperture, {aperture_key, "The objective's NA", false, "0.1"});
  if (key == aperture.key) return aperture;
  std::vector<std::string_view> keys{aperture.key};
  for (const SetupSpec& spec : setup_table()) {
    if (spec.key == key) return spec;
    keys.push_back(spec.key);
  }
  throw Error(fmt::format("a setup has no key \"{}\"; its keys are {}", key, fmt::join(keys, ", ")));
}

Setup overlaid(Setup below, const Setup& above) {
  if (stated(above, "board") && stated(above, "leds")) throw Error("both board and leds are stated; keep one");
  if (stated(above, "board")) below.erase("leds");
  if (stated(above, "leds"))
    std::erase_if(below, [](const auto& entry) {
      return entry.first == "board" || entry.first == "pitch" || entry.first == "order";
    });
  std::erase_if(below, [](const auto& entry) { return entry.second.empty(); });
  for (const auto& [key, text] : above) {
    const SetupSpec& spec = setup_spec(key);
    if (text.empty()) continue;
    spec.check(text);
    below[key] = text;
  }
  return below;
}

}  // namespace fpmkit
