#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Numbers and units as people type them. Errors say what is wrong, and leave naming the field to the caller.

namespace fpmkit {

struct TypedQuantity {
  double number = 0;
  std::string unit;  ///< in lower case, with u for µ; empty if none was typed
};

/// In lower case, with ASCII in place of the typographic µ, minus, times sign and spaces.
std::string plain_text(std::string_view text);

/// The runs of letters in a text, in lower case.
std::vector<std::string> words_of(std::string_view text);

/// One finite number, with a decimal point or comma, and perhaps a unit.
std::optional<TypedQuantity> scan_quantity(std::string_view text);

/// Several, between commas, semicolons or spaces.
std::vector<TypedQuantity> parse_quantities(std::string_view text);

/// The size of a unit, if it is one of length, or of time.
std::optional<double> metres_per(std::string_view unit);
std::optional<double> seconds_per(std::string_view unit);

}  // namespace fpmkit
