#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace fpmkit {

/// Of the ASCII letters, which is all that keys and extensions hold.
inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

}  // namespace fpmkit
