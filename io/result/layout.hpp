#pragma once

#include <array>
#include <stdexcept>
#include <string>

#include "io/pixels/raw_file.hpp"
#include "reconstruction/core/result.hpp"

// What the writers and the readers of results agree on.

namespace fpmkit {

inline constexpr const char* result_format = "fpmkit result";
/// Raised only when a name changes its meaning; names may be added without it.
inline constexpr int result_format_version = 1;

inline constexpr std::array quantities{Quantity::amplitude, Quantity::phase};
inline constexpr std::array colour_names{"red", "green", "blue"};

inline const char* name_of(Quantity quantity) { return quantity == Quantity::amplitude ? "amplitude" : "phase"; }

/// The channel that stands for all where there is room for one: green, of three.
inline int main_channel(const ResultSource& result) { return result.channel_count() / 2; }

/// The path in the file, with its last slash, of the group that holds a channel's report.
inline std::string report_group(int channel, int channel_count) {
  return channel_count == 1 ? "/" : std::string("/channels/") + colour_names.at(channel) + "/";
}

inline void require_within(Extent plane, Region region, std::span<float> pixels) {
  if (region.row < 0 || region.column < 0 || region.rows < 0 || region.columns < 0 || region.end_row() > plane.rows ||
      region.end_column() > plane.columns || pixels.size() < region.extent().area()) {
    throw std::out_of_range("a region beyond the result, or beyond its buffer");
  }
}

/// Reads a region of a plane of native floats that starts at `offset`, and not a byte beside it.
inline void read_floats(const RawFile& file, std::uint64_t offset, Extent plane, Region region,
                        std::span<float> pixels) {
  require_within(plane, region, pixels);
  const Extent run{region.columns == plane.columns ? region.rows : 1, region.columns};
  for (int row = 0; row < region.rows; row += run.rows) {
    const std::size_t first = Extent{region.row + row, plane.columns}.area() + region.column;
    file.read(offset + first * sizeof(float),
              std::as_writable_bytes(pixels.subspan(std::size_t(row) * region.columns, run.area())));
  }
}

}  // namespace fpmkit
