#pragma once

#include "reconstruction/core/frame_source.hpp"

namespace fpmkit {

/// Joins the frames that hold one LED at different exposures into one frame of floats, in the counts of the longest
/// exposure. Frames keep the order of their first appearance. A stack without such frames is returned as it is.
std::shared_ptr<const FrameSource> merge_brackets(std::shared_ptr<const FrameSource> stack);

}  // namespace fpmkit
