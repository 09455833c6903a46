#include "app/python/array_frames.hpp"

#include <cstring>

#include "io/limits.hpp"

namespace fpmkit::python {
namespace {

template <std::size_t bytes>
void gather(const std::byte* from, std::ptrdiff_t stride_bytes, std::span<std::byte> to) {
  for (std::size_t i = 0; i < to.size(); i += bytes, from += stride_bytes) std::memcpy(&to[i], from, bytes);
}

}  // namespace

ArrayFrames::ArrayFrames(ArrayLayout layout) : layout_(std::move(layout)) {
  const std::vector<std::size_t>& shape = layout_.shape;
  check_stack_size("the array", shape.at(0), shape.at(1), shape.at(2));
  layout_.strides_bytes.resize(4);
  info_ = {.count = int(shape[0]),
           .extent = {int(shape[1]), int(shape[2])},
           .planes = shape.size() > 3 ? int(shape[3]) : 1,
           .pixel_type = layout_.format.pixel_type(),
           .saturation = layout_.format.largest_value()};
}

void ArrayFrames::read(int frame, int plane, Region region, std::span<std::byte> pixels) const {
  const std::vector<std::ptrdiff_t>& strides = layout_.strides_bytes;
  const std::size_t bytes = layout_.format.bytes, row_bytes = region.columns * pixel_bytes(info_.pixel_type);
  const auto gather_row = bytes == 1 ? gather<1> : bytes == 2 ? gather<2> : bytes == 4 ? gather<4> : gather<8>;
  std::vector<std::byte> gathered(strides[2] == std::ptrdiff_t(bytes) ? 0 : region.columns * bytes);
  const std::byte* const corner =
      layout_.first + (frame * strides[0] + region.row * strides[1] + region.column * strides[2] + plane * strides[3]);
  for (int row = 0; row < region.rows; ++row) {
    const std::byte* const stored = corner + row * strides[1];
    gather_row(stored, strides[2], gathered);
    convert_pixels(layout_.format, {1, region.columns}, {gathered.empty() ? stored : gathered.data(), 0},
                   {pixels.data() + row * row_bytes, 0});
  }
}

}  // namespace fpmkit::python
