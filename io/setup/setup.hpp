#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconstruction/core/error.hpp"
#include "reconstruction/core/geometry.hpp"

namespace fpmkit {

/// What a user states about a microscope, as typed, by the keys of `setup_table`. It overrides a profile, which
/// overrides the stack's own file. An empty text states nothing.
using Setup = std::map<std::string, std::string, std::less<>>;

/// The one declaration of such a statement, from which flags, profile keys, keywords and forms are made.
struct SetupSpec {
  std::string_view key;  ///< the flag, less its dashes
  std::string_view help;
  bool advanced = false;
  std::string_view example;
  std::vector<std::string> choices;  ///< empty if the text is free
  /// Throws an Error that says what is accepted.
  std::function<void(std::string_view text)> check;
  bool names_file = false;
};

std::span<const SetupSpec> setup_table();

/// A Setup may hold the objective's NA under this key. It is not in the table, since its flag is among the options.
inline constexpr const char* aperture_key = "na";

/// Throws an Error that lists the keys if there is no such one.
const SetupSpec& setup_spec(std::string_view key);

/// `above`, checked, and whatever of `below` it does not replace.
Setup overlaid(Setup below, const Setup& above);

inline std::optional<std::string_view> stated(const Setup& setup, std::string_view key) {
  const auto found = setup.find(key);
  if (found == setup.end() || found->second.empty()) return std::nullopt;
  return found->second;
}

/// Frames were found, but too little is known of the microscope. The message names all that is missing.
struct IncompleteSetup : Error {
  using Error::Error;
  std::vector<std::string> missing_keys;
  Setup known;
  int frame_count = 0;
  Extent frame;
};

}  // namespace fpmkit
