#pragma once

#include <cstddef>
#include <span>

#include "io/frames.hpp"

namespace fpmkit {

/// What turns a stored frame into the frame that the LED positions refer to, in the order of the members.
struct FrameOrientation {
  bool transpose = false, reverse_columns = false, reverse_rows = false;

  /// From the exchange layout's code, 0 to 7.
  static FrameOrientation from_code(int code) { return {(code & 4) != 0, (code & 1) != 0, (code & 2) != 0}; }

  bool operator==(const FrameOrientation&) const = default;
  Extent oriented(Extent stored) const { return transpose ? Extent{stored.columns, stored.rows} : stored; }
  /// Where a region of the oriented frame lies in the stored one.
  Region stored(Region region, Extent oriented_frame) const;
};

/// Reads a region of a frame as it is once oriented.
void read_oriented(const Frames& stored, FrameOrientation orientation, int frame, int plane, Region region,
                   std::span<std::byte> pixels);

}  // namespace fpmkit
