#pragma once

#include <span>

#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// The values shown as the two ends of a colour map.
struct Contrast {
  float low = 0, high = 0;

  /// From 0 to 1. NaN gives 0, and a range without width the middle.
  float level(float value) const {
    const float share = high > low ? (value - low) / (high - low) : 0.5f;
    return share > 0 ? (share < 1 ? share : 1) : 0;
  }
};

/// Leaves out the few extreme values that a hot pixel or a speck of dust gives, and those that are not finite.
Contrast robust_contrast(std::span<const float> values);

/// The same for a result of any size, from a sample of its rows.
Contrast robust_contrast(const ResultSource& result, Quantity quantity, int channel);

/// From 0 to the amplitude shown as white. It serves all three colours, which keeps their balance.
Contrast natural_contrast(const ResultSource& result);

}  // namespace fpmkit
