#include "io/hdf5/chunk_filters.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include "io/hdf5/reader.hpp"
#include "reconstruction/core/error.hpp"
#include "reconstruction/core/portable.hpp"

namespace fpmkit::hdf5 {
namespace {

constexpr std::size_t checksum_bytes = 4;

[[noreturn]] void throw_corrupt(std::string_view symptom) {
  throw Error(fmt::format("a chunk is corrupt ({}); copy or save the file again", symptom));
}

void inflate(ChunkBuffer& chunk, std::size_t most_bytes) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  Bytes &bytes = chunk.bytes, &packed = chunk.spare;
  std::swap(bytes, packed);
  bytes.resize(most_bytes);
  std::size_t size = 0;
  const libdeflate_result result =
      libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), bytes.data(), bytes.size(), &size);
  if (result != LIBDEFLATE_SUCCESS) throw_corrupt("it does not decompress");
  bytes.resize(size);
}

/// Inlined for each common width, since the loop vectorises only if that is a constant.
FPMKIT_INLINE void interleave(const std::byte* __restrict planes, std::byte* __restrict elements, std::size_t count,
                              std::size_t width) {
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t plane = 0; plane < width; ++plane) elements[i * width + plane] = planes[plane * count + i];
  }
}

/// Shuffling stores every element's first byte, then every second byte and so on, then any bytes left over.
void unshuffle(ChunkBuffer& chunk, std::size_t width) {
  Bytes &elements = chunk.bytes, &planes = chunk.spare;
  std::swap(elements, planes);
  elements.resize(planes.size());
  const std::size_t count = planes.size() / width;
  if (width == 2) {
    interleave(planes.data(), elements.data(), count, 2);
  } else if (width == 4) {
    interleave(planes.data(), elements.data(), count, 4);
  } else {
    interleave(planes.data(), elements.data(), count, width);
  }
  std::ranges::copy(std::span(planes).subspan(count * width), elements.data() + count * width);
}

/// HDF5 sums big-endian 16-bit words, an odd last byte padded with zero, and appends both sums little-endian.
void verify_and_drop_fletcher32(Bytes& bytes) {
  if (bytes.size() < checksum_bytes) throw_corrupt("it is too short");
  const std::size_t size = bytes.size() - checksum_bytes;
  const auto byte = [&](std::size_t index) { return std::to_integer<std::uint64_t>(bytes[index]); };

  constexpr std::uint64_t modulus = 65'535;
  constexpr std::size_t bytes_without_overflow = 1uz << 20;
  std::uint64_t sum = 0, sum_of_sums = 0;
  for (std::size_t start = 0; start < size; start += bytes_without_overflow) {
    const std::size_t end = std::min(start + bytes_without_overflow, size);
    for (std::size_t i = start; i < end; i += 2) {
      sum += byte(i) << 8 | (i + 1 < size ? byte(i + 1) : 0);
      sum_of_sums += sum;
    }
    sum %= modulus;
    sum_of_sums %= modulus;
  }
  const auto stored = [&](std::size_t index) { return (byte(index) | byte(index + 1) << 8) % modulus; };
  if (sum != stored(size) || sum_of_sums != stored(size + 2)) throw_corrupt("its checksum is wrong");
  bytes.resize(size);
}

}  // namespace

std::vector<Filter> filters_of(hid_t creation_properties) {
  const Lock lock;
  std::vector<Filter> filters(check(H5Pget_nfilters(creation_properties), damaged));
  for (unsigned i = 0; i < filters.size(); ++i) {
    Filter& filter = filters[i];
    std::array<char, 64> name{};
    std::size_t parameter_count = 1;
    filter.id = check(H5Pget_filter2(creation_properties, i, nullptr, &parameter_count, &filter.first_parameter,
                                     name.size() - 1, name.data(), nullptr),
                      damaged);
    filter.name = fmt::format("{} (filter {})", name.data(), filter.id);
  }
  return filters;
}

bool can_decode(std::span<const Filter> filters) {
  const bool deflated_twice = std::ranges::count(filters, H5Z_FILTER_DEFLATE, &Filter::id) > 1;
  return !deflated_twice && std::ranges::all_of(filters, [](const Filter& filter) {
    return filter.id == H5Z_FILTER_DEFLATE || filter.id == H5Z_FILTER_SHUFFLE || filter.id == H5Z_FILTER_FLETCHER32;
  });
}

void decode(ChunkBuffer& chunk, std::span<const Filter> filters, std::size_t chunk_bytes) {
  for (std::size_t i = filters.size(); i-- > 0;) {
    if ((chunk.skipped_filters >> i & 1) != 0) continue;
    const Filter& filter = filters[i];
    // Each earlier filter may have added a checksum.
    if (filter.id == H5Z_FILTER_DEFLATE) inflate(chunk, chunk_bytes + i * checksum_bytes);
    if (filter.id == H5Z_FILTER_SHUFFLE && filter.first_parameter > 1) unshuffle(chunk, filter.first_parameter);
    if (filter.id == H5Z_FILTER_FLETCHER32) verify_and_drop_fletcher32(chunk.bytes);
  }
  if (chunk.bytes.size() != chunk_bytes) throw_corrupt("it has the wrong size");
}

}  // namespace fpmkit::hdf5
