#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "reconstruction/core/error.hpp"

namespace fpmkit {

/// The parts of a value, between commas or spaces.
inline std::vector<std::string> split_value(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// What a number is typed in. The symbol may follow it.
struct Unit {
  std::string_view symbol;
  double size = 1;  ///< in the unit of the variable
};

/// Turns lengths in any unit into bare numbers in this one, if it is a length. Any other text stays as it is.
std::string lengths_in(Unit unit, const std::string& text);

/// A variable that a user sets by typing, from which a flag or a keyword is made.
struct Setting {
  std::string key;  ///< the flag, less its dashes
  std::string help;
  std::string values;  ///< what it takes; empty for a switch
  Unit unit;
  std::function<void(const std::string&)> set;
  std::string default_value;  ///< without its unit
  int words = 1;
  std::string group;
};

template <class T>
bool parse_number(std::string_view text, Unit unit, T& value) {
  if (text.ends_with(unit.symbol)) text.remove_suffix(unit.symbol.size());
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if constexpr (std::is_floating_point_v<T>) value *= unit.size;
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

/// Sets these variables, whose present values are shown as its default. The library checks their ranges.
template <class... T>
Setting number_setting(const std::string& key, const std::string& placeholder, const std::string& help, Unit unit,
                       T&... values) {
  const std::string_view kind = (std::is_unsigned_v<T> && ...)   ? "a whole number from 0 up"
                                : (std::is_integral_v<T> && ...) ? "a whole number"
                                                                 : "a number";
  const auto set = [=, &values...](const std::string& text) {
    const std::vector<std::string> parts = split_value(lengths_in(unit, text));
    auto part = parts.begin();
    if (parts.size() == sizeof...(T) && (parse_number(*part++, unit, values) && ...)) return;
    throw Error(fmt::format("{} cannot be \"{}\"; give {}{}{}", key, text, kind,
                            sizeof...(T) > 1 ? " for each of " + placeholder : "",
                            unit.symbol.empty() ? "" : fmt::format(", in {}", unit.symbol)));
  };
  return {.key = key,
          .help = help,
          .values = placeholder,
          .unit = unit,
          .set = set,
          .default_value = fmt::format("{:g}", fmt::join({values / unit.size...}, " ")),
          .words = sizeof...(T)};
}

}  // namespace fpmkit
