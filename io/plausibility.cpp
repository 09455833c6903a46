#include "io/plausibility.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

constexpr double max_led_offset_m = 2;
constexpr double max_led_slope = 30;     // 88 degrees from the axis
constexpr double min_led_spread = 1e-4;  // as an angle; far less than any objective's NA

struct Unit {
  std::string_view name;
  double metres;
};
constexpr std::array<Unit, 3> mistaken_units{{{"millimetres", 1e-3}, {"micrometres", 1e-6}, {"nanometres", 1e-9}}};

/// The largest unit in which `value` would lie in the range.
std::optional<Unit> apparent_unit(double value, Range range_m) {
  for (const Unit& unit : mistaken_units) {
    if (range_m.contains(value * unit.metres)) return unit;
  }
  return std::nullopt;
}

using Problem = std::optional<std::string>;

Problem number_problem(std::string_view field, double value, Range range, std::string_view unit = "") {
  if (!std::isfinite(value) || value <= 0) {
    return fmt::format("`{}` is {:g}; store a finite number above zero", field, value);
  }
  if (range.contains(value)) return std::nullopt;
  return fmt::format("`{}` is {:g}; store a value between {:g} and {:g}{}", field, value, range.least, range.most,
                     unit);
}

Problem length_problem(std::string_view field, double value, Range range_m) {
  const std::optional<Unit> unit = apparent_unit(value, range_m);
  if (range_m.contains(value) || !unit) return number_problem(field, value, range_m, " (metres)");
  return fmt::format("`{}` is {:g}, which looks like {}; lengths are in metres, so store {:g}", field, value,
                     unit->name, value * unit->metres);
}

Problem camera_pixel_problem(std::string_view field, const Optics& optics) {
  const double stated_m = optics.camera_pixel_m, magnified_m = stated_m * optics.magnification;
  if (stated_m > 0 && stated_m < camera_pixels_m.least && camera_pixels_m.contains(magnified_m) &&
      !camera_pixels_m.contains(stated_m)) {
    return fmt::format("`{}` is {:g}, which looks like the pixel at the specimen; store the camera's own pixel, {:g}",
                       field, stated_m, magnified_m);
  }
  return length_problem(field, stated_m, camera_pixels_m);
}

Problem led_height_problem(std::string_view field, const std::vector<Led>& leds) {
  for (const Led& led : leds) {
    if (Problem problem = length_problem(field, led.height_m, led_heights_m)) return problem;
  }
  return std::nullopt;
}

Problem led_position_problem(std::string_view field, const std::vector<Led>& leds) {
  double offset = 0, spread = 0, height_m = 0;
  for (std::size_t i = 0; i < leds.size(); ++i) {
    const Point position = leds[i].position_m;
    if (!std::isfinite(length(position))) {
      return fmt::format("`{}` holds ({:g}, {:g}) for LED {}, counting from 0; store finite positions", field,
                         position.row, position.column, i);
    }
    offset = std::max(offset, length(position));
    spread = std::max(spread, distance(position, leds[0].position_m));
    height_m = std::max(height_m, leds[i].height_m);
  }
  if (leds.size() > 1 && spread == 0) {
    return fmt::format("`{}` puts all LEDs at one position; store each frame's own LED position", field);
  }

  // A height in the wrong unit is reported apart, and must not hide the same mistake here.
  if (!led_heights_m.contains(height_m)) {
    const std::optional<Unit> unit = apparent_unit(height_m, led_heights_m);
    if (!unit) return std::nullopt;
    height_m *= unit->metres;
  }
  const Range offsets_m{0, std::min(max_led_offset_m, max_led_slope * height_m)};
  if (!offsets_m.contains(offset)) {
    const std::string far = fmt::format("`{}` puts an LED {:g} from the axis", field, offset);
    const std::optional<Unit> unit = apparent_unit(offset, offsets_m);
    if (!unit) return far + "; store positions in metres";
    return fmt::format("{}, which looks like {}; lengths are in metres, so multiply it by {:g} to store {:g}", far,
                       unit->name, unit->metres, offset * unit->metres);
  }
  if (leds.size() > 1 && spread < min_led_spread * height_m) {
    return fmt::format("`{}` puts all LEDs within {:g} m, so they light from one direction; store positions in metres",
                       field, spread);
  }
  return std::nullopt;
}

}  // namespace

void check_plausible(const Microscope& microscope, const FieldNames& names) {
  const Optics& optics = microscope.optics;
  std::vector<std::string> problems;
  const auto note = [&](Problem problem) {
    if (problem) problems.push_back(std::move(*problem));
  };
  note(length_problem(names.wavelength, optics.wavelength_m, wavelengths_m));
  note(camera_pixel_problem(names.camera_pixel, optics));
  note(number_problem(names.magnification, optics.magnification, magnifications));
  if (!names.numerical_aperture.empty()) {
    note(number_problem(names.numerical_aperture, optics.numerical_aperture, numerical_apertures));
  }
  note(led_height_problem(names.led_height, microscope.leds));
  note(led_position_problem(names.led_positions, microscope.leds));

  if (problems.size() == 1) throw Error(problems[0]);
  if (problems.size() > 1) {
    throw Error(fmt::format("{} values are wrong:\n  {}", problems.size(), fmt::join(problems, "\n  ")));
  }
}

}  // namespace fpmkit
