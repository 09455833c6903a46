#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "io/limits.hpp"
#include "io/setup/led_list.hpp"
#include "io/setup/quantity.hpp"
#include "reconstruction/core/error.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

using Json = nlohmann::json;

/// The firmware's echo may come before the object, and its end marker after it.
Json first_object(std::string_view text) try {
  for (int depth = 0; const char c : text) {
    depth = std::max(depth + int(c == '[' || c == '{') - int(c == ']' || c == '}'), 0);
    if (depth > max_nesting) throw Error(fmt::format("its lists nest beyond the limit of {} deep", max_nesting));
  }
  std::istringstream stream{std::string(text.substr(std::min(text.find('{'), text.size())))};
  Json object;
  stream >> object;
  return object;
} catch (const Json::exception& failure) {
  throw Error(fmt::format("it is not JSON ({:.200}); save the firmware's whole answer", failure.what()));
}

double number_of(const Json& value, const std::string& name) {
  if (value.is_number()) return value.get<double>();
  const std::optional<TypedQuantity> typed = value.is_string() ? scan_quantity(value.get<std::string>()) : std::nullopt;
  if (typed && typed->unit.empty()) return typed->number;
  throw Error(fmt::format("LED \"{:.40}\" has a {} where a number is due", name, value.type_name()));
}

LedList read_entries(const Json& entries, bool holds_directions) {
  if (!entries.is_structured() || entries.empty()) throw Error("its list holds no LEDs");
  if (entries.size() > max_led_count) throw Error(fmt::format("it is beyond the limit of {} LEDs", max_led_count));
  std::map<double, Led> by_number;
  for (const auto& entry : entries.items()) {
    const std::string& name = entry.key();
    const Json& place = entry.value();
    if (!place.is_array() || place.size() < 2 || place.size() > 3) {
      throw Error(fmt::format("LED \"{:.40}\" is not a list of two or three numbers", name));
    }
    Led led{(holds_directions ? 1 : 1e-3) * Point{number_of(place[1], name), number_of(place[0], name)}};
    if (place.size() == 3 && !holds_directions) led.height_m = 1e-3 * number_of(place[2], name);
    if (!by_number.emplace(number_of(name, name), led).second) throw Error(fmt::format("LED {} is listed twice", name));
  }
  LedList list{.holds_directions = holds_directions};
  for (const auto& [number, led] : by_number) list.leds.push_back(led);
  return list;
}

}  // namespace

LedList parse_illuminate_json(std::string_view text) {
  const Json object = first_object(text);
  for (const std::string kind : {"cartesian", "na"}) {
    for (const auto& entry : object.items()) {
      if (lower_case(entry.key()) == "led_position_list_" + kind) return read_entries(entry.value(), kind == "na");
    }
  }
  throw Error("it has neither `led_position_list_cartesian` nor `led_position_list_na` at its top level");
}

}  // namespace fpmkit
