#pragma once

#include <filesystem>
#include <memory>

#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// Keeps a result in a ScratchFile beside `output`, so that it need not fit in memory.
std::shared_ptr<ResultStore> make_scratch_store(const std::filesystem::path& output);

}  // namespace fpmkit
