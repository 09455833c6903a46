#pragma once

#include "reconstruction/core/frame_source.hpp"

namespace fpmkit::viewer {

/// The same stack. If a small read of it costs as much as a large one, as with compressed chunks, it keeps what it has
/// decoded, up to a budget, since a region is read again for each solve.
std::shared_ptr<const FrameSource> with_frames_kept(std::shared_ptr<const FrameSource> source,
                                                    std::size_t budget_bytes);

}  // namespace fpmkit::viewer
