#pragma once

#include "reconstruction/core/memory_stack.hpp"

namespace fpmkit {

inline bool has_dark_frame(const StackInfo& info) { return info.camera && !info.camera->dark.pixels.empty(); }

/// Does nothing if the stack has no dark frame.
inline void subtract_dark_frame(Image<float>& pixels, Region place, const StackInfo& info) {
  if (!has_dark_frame(info)) return;
  for (int row = 0; row < place.rows; ++row) {
    const float* const dark = &info.camera->dark(place.row + row, place.column);
    for (int column = 0; column < place.columns; ++column) pixels(row, column) -= dark[column];
  }
}

inline Image<float> read_above_dark(const FrameSource& source, int frame, Region region) {
  Image<float> pixels = read_image(source, frame, region);
  subtract_dark_frame(pixels, region, source.info());
  return pixels;
}

}  // namespace fpmkit
