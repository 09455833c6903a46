#pragma once

#include "reconstruction/core/portable.hpp"

namespace fpmkit {

/// A run of a sweep's steps.
struct StepRange {
  int first = 0, count = 0;
  bool operator==(const StepRange&) const = default;
  FPMKIT_INLINE int end() const { return first + count; }
  FPMKIT_INLINE bool contains(int step) const { return step >= first && step < end(); }
};

}  // namespace fpmkit
