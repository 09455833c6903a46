#pragma once

#include <filesystem>
#include <memory>

#include "io/setup/setup.hpp"
#include "reconstruction/core/frame_source.hpp"

namespace fpmkit {

/// Opens a stack of one colour, in any format of docs/inputs.md, and checks all but its pixels.
/// Errors, from here and from `read`, name the file, the field and the remedy.
std::unique_ptr<FrameSource> open_stack(const std::filesystem::path& path, const Setup& setup = {});

}  // namespace fpmkit
