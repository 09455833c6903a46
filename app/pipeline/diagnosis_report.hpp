#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "calibration/diagnosis.hpp"

namespace fpmkit {

inline std::string_view severity_name(Severity severity) {
  constexpr std::array names{"ok", "note", "warning", "fatal"};
  return names.at(std::size_t(severity));
}

std::string diagnosis_text(const std::filesystem::path& input, const Diagnosis& diagnosis);
/// Lengths are in metres. What could not be found out is null.
std::string diagnosis_json(const std::filesystem::path& input, const Diagnosis& diagnosis);

}  // namespace fpmkit
