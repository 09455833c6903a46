#include "app/python/array_result.hpp"

#include <sys/mman.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "io/result/layout.hpp"

namespace fpmkit::python {
namespace {

/// Clearing the pages first would hold up the solve. Huge ones are quicker to map and to free; NumPy asks for them too.
std::unique_ptr<float[]> allocate_plane(std::size_t count) {
  constexpr std::size_t huge_page_bytes = 2 << 20;
  auto plane = std::make_unique_for_overwrite<float[]>(count);
  void* first = plane.get();
  std::size_t bytes = count * sizeof(float);
  if (std::align(huge_page_bytes, huge_page_bytes, first, bytes)) ::madvise(first, bytes, MADV_HUGEPAGE);
  return plane;
}

}  // namespace

std::shared_ptr<const ArrayResult> ArrayResult::from(const std::shared_ptr<const ResultSource>& source) {
  if (auto same = std::dynamic_pointer_cast<const ArrayResult>(source)) return same;
  constexpr int band_rows = 256;
  const auto copy = std::make_shared<ArrayResult>();
  const Extent extent = source->extent();
  copy->allocate(extent, source->channel_count());
  copy->reports_.assign(source->reports().begin(), source->reports().end());
  tbb::parallel_for(0, extent.rows, band_rows, [&](int first_row) {
    const Region band{first_row, 0, std::min(band_rows, extent.rows - first_row), extent.columns};
    for (int channel = 0; channel < source->channel_count(); ++channel) {
      for (const Quantity quantity : quantities) {
        source->read(quantity, channel, band, {copy->row(quantity, channel, first_row), band.extent().area()});
      }
    }
  });
  return copy;
}

void ArrayResult::allocate(Extent extent, int channels) {
  extent_ = extent;
  for (auto& plane : planes_) plane = allocate_plane(channels * extent.area());
}

float* ArrayResult::row(Quantity quantity, int channel, int index) const {
  return &planes_[int(quantity)][channel * extent_.area() + std::size_t(index) * extent_.columns];
}

void ArrayResult::write_rows(int first_row, std::span<const float> amplitude, std::span<const float> phase) {
  tbb::parallel_invoke([&] { std::ranges::copy(amplitude, row(Quantity::amplitude, 0, first_row)); },
                       [&] { std::ranges::copy(phase, row(Quantity::phase, 0, first_row)); });
}

void ArrayResult::read(Quantity quantity, int channel, Region region, std::span<float> pixels) const {
  require_within(extent_, region, pixels);
  for (int i = 0; i < region.rows; ++i) {
    std::copy_n(row(quantity, channel, region.row + i) + region.column, region.columns,
                pixels.data() + std::size_t(i) * region.columns);
  }
}

}  // namespace fpmkit::python
