#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "reconstruction/core/geometry.hpp"

namespace fpmkit {

/// What became of one stack: a row of the summary.
struct StackOutcome {
  enum class Status { pending, done, skipped, failed };
  static constexpr std::array<std::string_view, 4> status_names{"pending", "done", "skipped", "failed"};

  std::filesystem::path input;
  Status status = Status::pending;  ///< skipped if its result was already complete
  std::filesystem::path result;     ///< empty unless it has one
  std::string error;
  double seconds = 0;
  // As in the result's report; of the middle channel, for colour.
  std::string device;
  Extent extent;
  double pixel_size_m = 0, residual = 0;
  double defocus_m = 0;  ///< the median over the tiles
  int sweeps = 0;
  std::string notes;  ///< of the calibration

  bool has_result() const { return status == Status::done || status == Status::skipped; }
};

}  // namespace fpmkit
