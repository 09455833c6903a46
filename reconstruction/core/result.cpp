#include "reconstruction/core/result.hpp"

#include <algorithm>

namespace fpmkit {

std::string_view program_version() { return FPMKIT_VERSION; }

Image<float> ResultSource::image(Quantity quantity, int channel, Region region) const {
  Image<float> part(region.extent());
  read(quantity, channel, region, part.pixels);
  return part;
}

void MemoryResult::read(Quantity quantity, int, Region region, std::span<float> pixels) const {
  const Image<float>& from = quantity == Quantity::amplitude ? amplitude : phase;
  for (int row = 0; row < region.rows; ++row) {
    std::copy_n(&from(region.row + row, region.column), region.columns, &pixels[std::size_t(row) * region.columns]);
  }
}

void MemoryResult::begin(Extent extent) { amplitude = phase = Image<float>(extent); }

void MemoryResult::write_rows(int first_row, std::span<const float> amplitude_rows, std::span<const float> phase_rows) {
  std::ranges::copy(amplitude_rows, &amplitude(first_row, 0));
  std::ranges::copy(phase_rows, &phase(first_row, 0));
}

}  // namespace fpmkit
