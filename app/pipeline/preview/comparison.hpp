#pragma once

#include "io/png_writer.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// A before-and-after picture: the raw frame, the amplitude and the phase, in one row for each view of the result.
Image<Rgb> draw_comparison(const ResultSource& result, bool sharpen = false);

}  // namespace fpmkit
