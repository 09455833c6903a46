#pragma once

#include <cstddef>
#include <filesystem>

namespace fpmkit {

/// What Linux can give without swapping, file caches included, within the limits of this process's control groups.
/// Unlimited where it does not say. `root` stands for the file system's.
std::size_t available_memory_bytes(const std::filesystem::path& root = "/");

}  // namespace fpmkit
