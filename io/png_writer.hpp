#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "io/output_file.hpp"
#include "reconstruction/core/image.hpp"
#include "reconstruction/core/progress.hpp"

namespace fpmkit {

struct Rgb {
  std::uint8_t red = 0, green = 0, blue = 0;
  bool operator==(const Rgb&) const = default;
};

/// A picture that is drawn strip by strip, so that it need not fit in memory.
struct Drawing {
  Extent extent;
  bool grey = false;
  double pixel_m = 0;                            ///< 0 if it has no scale
  std::function<Image<Rgb>(Region strip)> draw;  ///< whole rows; called on all cores
};

/// Each writes an 8-bit sRGB picture and commits the file.
void write_png(OutputFile output, const Drawing& drawing, const Progress& progress = {});
void write_png(OutputFile output, const Image<Rgb>& picture);

std::string encode_png(const Image<Rgb>& picture);

}  // namespace fpmkit
