#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// What a result's file says of itself.
struct StoredResult {
  std::string owner, fingerprint;  ///< empty unless a batch or a watch wrote it
  Report report;                   ///< of the middle channel
};

/// The text by which a result remembers what it was made from.
std::string origin_text(const std::string& owner, const std::string& fingerprint);

/// Empty if the file is missing, damaged or no result.
std::optional<StoredResult> read_stored_result(const std::filesystem::path& path);

bool holds_frames(const std::filesystem::path& path);

}  // namespace fpmkit
