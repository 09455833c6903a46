#pragma once

#include <filesystem>
#include <memory>

#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// Keeps a result in a nameless file in the folder of `output`, which its errors name. Even a killed process leaves
/// nothing of it.
std::shared_ptr<ResultStore> make_scratch_store(const std::filesystem::path& output);

}  // namespace fpmkit
