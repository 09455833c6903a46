#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// Reads a result's reports now, and its pixels when they are asked for. Errors name the file.
std::shared_ptr<const ResultSource> open_result(const std::filesystem::path& path);

/// Whether a file says that it is a result, even if it is damaged or of a later version.
bool is_result_file(const std::filesystem::path& path);

/// The text that its writer was given. Empty if there was none, or if this is not a result that can be read.
std::string read_fingerprint(const std::filesystem::path& path);

}  // namespace fpmkit
