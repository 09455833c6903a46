#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "app/pipeline/batch/settings.hpp"

namespace fpmkit {

/// Changes whenever a file does. The status time catches programs that put the modification time back.
struct FileStamp {
  std::int64_t bytes = -1;  ///< -1 if there is no such file
  std::int64_t modified_ns = 0, status_changed_ns = 0;

  bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const std::filesystem::path& path);

/// Sixteen hexadecimal digits that stand for an input's place, however its path is spelt.
std::string identity_of(const std::filesystem::path& input);

/// Sixteen hexadecimal digits that stand for all that a result depends on: the capture's files as they are now, its
/// setup and profile, the settings and the program's version. The device and the budgets do not count.
std::string fingerprint_of(const Capture& capture, const BatchSettings& settings);

}  // namespace fpmkit
