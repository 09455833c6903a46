#include "io/hdf5/frame_dataset.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace fpmkit::hdf5 {
namespace {

std::optional<PixelFormat> standard_format(hid_t type) {
  using enum PixelFormat::Kind;
  const std::array<std::pair<hid_t, PixelFormat::Kind>, 10> standard_types{{{H5T_STD_U8LE, unsigned_integer},
                                                                            {H5T_STD_U16LE, unsigned_integer},
                                                                            {H5T_STD_U32LE, unsigned_integer},
                                                                            {H5T_STD_U64LE, unsigned_integer},
                                                                            {H5T_STD_I8LE, signed_integer},
                                                                            {H5T_STD_I16LE, signed_integer},
                                                                            {H5T_STD_I32LE, signed_integer},
                                                                            {H5T_STD_I64LE, signed_integer},
                                                                            {H5T_IEEE_F32LE, floating},
                                                                            {H5T_IEEE_F64LE, floating}}};
  const bool big_endian = H5Tget_order(type) == H5T_ORDER_BE;
  for (const auto& [little_endian_type, kind] : standard_types) {
    const Handle candidate(H5Tcopy(little_endian_type));
    if (big_endian) check(H5Tset_order(candidate, H5T_ORDER_BE));
    if (H5Tequal(type, candidate) > 0) {
      return PixelFormat{kind, H5Tget_size(type), big_endian != (std::endian::native == std::endian::big)};
    }
  }
  return std::nullopt;
}

ChunkLayout chunk_layout(hid_t creation, const StackLayout& layout) {
  std::array<hsize_t, 4> stored{};
  unsigned options = 0;
  check(H5Pget_chunk(creation, stored.size(), stored.data()), damaged);
  const StackLayout::Lengths chunk = layout.planes_last({stored[0], stored[1], stored[2], stored[3]});
  check(H5Pget_chunk_opts(creation, &options), damaged);
  return {.frames = int(chunk[0]),
          .extent = {int(chunk[1]), int(chunk[2])},
          .filters = filters_of(creation),
          .edges_unfiltered = (options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS) != 0};
}

}  // namespace

FrameDataset::FrameDataset(Dataset stored)
    : dataset(std::move(stored)),
      layout({dataset.shape.begin(), dataset.shape.end()}),
      frame_count(int(layout.lengths()[0])),
      extent{int(layout.lengths()[1]), int(layout.lengths()[2])} {
  const Lock lock;
  const Handle type(H5Dget_type(dataset.handle), damaged);
  format = standard_format(type);
  if (H5Tget_class(type) == H5T_INTEGER) {
    const bool is_signed = H5Tget_sign(type) == H5T_SGN_2;
    const int value_bits = int(H5Tget_precision(type)) - int(is_signed);
    largest_value = float(std::ldexp(1.0, value_bits) - 1);
    if (!is_signed && value_bits <= 16) pixel_type = PixelType::uint16;
  }

  const Handle creation(H5Dget_create_plist(dataset.handle), damaged);
  const H5D_layout_t storage = H5Pget_layout(creation);
  if (storage == H5D_CHUNKED) chunks = chunk_layout(creation, layout);
  // A dataset that was never written has no storage, and its offset means nothing.
  if (storage == H5D_CONTIGUOUS && H5Dget_storage_size(dataset.handle) > 0) {
    contiguous_offset = H5Dget_offset(dataset.handle);
  }
}

void FrameDataset::read_through_library(int frame, int plane, Region region, Rows<std::byte> pixels) const {
  // HDF5 leaves the buffer as it is where nothing was written and the file asks for no fill value.
  const std::size_t bytes = pixel_bytes(pixel_type);
  for (int row = 0; row < region.rows; ++row) std::fill_n(pixels[row], region.columns * bytes, std::byte{});

  const auto as_stored = [&](hsize_t frames, hsize_t rows, hsize_t columns, hsize_t planes) {
    const StackLayout::Lengths values = layout.as_stored({frames, rows, columns, planes});
    return Shape(values.begin(), values.begin() + std::ssize(dataset.shape));
  };
  const Shape start = as_stored(frame, region.row, region.column, plane), origin(start.size());
  const Shape count = as_stored(1, region.rows, region.columns, 1);
  const Shape padded = as_stored(1, region.rows, pixels.pitch_bytes / bytes, 1);

  const Lock lock;
  const Handle file_space(H5Dget_space(dataset.handle)),
      memory_space(H5Screate_simple(int(padded.size()), padded.data(), nullptr));
  check(H5Sselect_hyperslab(file_space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  check(H5Sselect_hyperslab(memory_space, H5S_SELECT_SET, origin.data(), nullptr, count.data(), nullptr));
  const hid_t memory_type = pixel_type == PixelType::uint16 ? H5T_NATIVE_UINT16 : H5T_NATIVE_FLOAT;
  check(H5Dread(dataset.handle, memory_type, memory_space, file_space, H5P_DEFAULT, pixels.first), damaged);
}

}  // namespace fpmkit::hdf5
