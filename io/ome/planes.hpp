#pragma once

#include <string>
#include <vector>

#include "io/png_writer.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// One picture of a result, which OME calls a channel.
struct Plane {
  Quantity quantity = Quantity::amplitude;
  int channel = 0;
  std::string name;  ///< "phase", or "phase red"
  Rgb tint;
};

/// Every amplitude, then every phase.
std::vector<Plane> planes_of(const ResultSource& result);

/// The input's name, or "result" where there is none.
std::string title_of(const ResultSource& result);

/// Without what XML, JSON and HTML cannot hold: control characters, and bytes that are not UTF-8.
std::string printable(const std::string& text);

}  // namespace fpmkit
