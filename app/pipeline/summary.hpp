#pragma once

#include <string>
#include <vector>

#include "reconstruction/core/result.hpp"

namespace fpmkit {

struct Fact {
  std::string label, text;  ///< facts that follow one another may share a label
};

/// A result in a few lines, for the terminal and the report.
std::vector<Fact> summarise(std::span<const Report> reports);

}  // namespace fpmkit
