#pragma once

#include <filesystem>

#include "io/output_file.hpp"
#include "io/setup/setup.hpp"
#include "reconstruction/core/profile.hpp"

namespace fpmkit {

/// Raised only when a key changes its meaning; keys may be added without it.
inline constexpr int profile_format_version = 1;

struct ProfileFile {
  Setup setup;
  std::optional<Profile> calibration;  ///< empty if the file only states a setup
};

/// Writes the TOML of docs/calibration.md, with the notes and uncertainties as comments, and commits the file.
void write_profile(OutputFile output, const Calibration& calibration, const Setup& setup = {});

/// The table of a profile that states this setup.
std::string setup_text(const Setup& setup);

/// A key that is left out changes nothing. Errors name the line, the key and the remedy.
ProfileFile parse_profile(std::string_view text);

/// Errors name the file too. The files that it names must lie in its own folder or below, and get their full paths.
ProfileFile read_profile_file(const std::filesystem::path& path);

/// The calibration alone.
Profile read_profile(const std::filesystem::path& path);

/// The name by which a profile may refer to a file, if it may.
std::optional<std::filesystem::path> name_within(const std::filesystem::path& profile,
                                                 const std::filesystem::path& file);

}  // namespace fpmkit
