#pragma once

#include <memory>

#include "io/frames.hpp"

namespace fpmkit {

/// The same frames. If a small read costs about as much as a whole frame, as with one compressed chunk for each, they
/// are kept once decoded, up to a budget: measuring, calibration's sites and the solve's bands all read them in turn.
std::shared_ptr<const Frames> with_frames_kept(std::shared_ptr<const Frames> frames, std::size_t budget_bytes);

}  // namespace fpmkit
