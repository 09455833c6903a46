#pragma once

#include <memory>

#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// The channel that the others are matched to: green.
inline constexpr int reference_channel = 1;

/// Joins the results of red, green and blue. Each is put on the reference's pixels, moved and scaled into register with
/// it, and given its background's brightness. The pixels are worked out as they are read.
std::shared_ptr<const ResultSource> join_colours(std::vector<std::shared_ptr<const ResultSource>> channels);

}  // namespace fpmkit
