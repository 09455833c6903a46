#include "io/arrays/mat_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "io/limits.hpp"

namespace fpmkit {
namespace {

using enum PixelFormat::Kind;
constexpr std::uint64_t header_bytes = 128;
constexpr std::uint32_t matrix_type = 14, compressed_type = 15, structure_class = 2, first_number_class = 6;
constexpr std::uint32_t complex_or_logical = 0x0a00, most_name_bytes = 64, most_axes = 32;

/// The types that values are stored in, in the order of the classes of numbers.
constexpr std::array<std::pair<std::uint32_t, PixelFormat>, 10> number_types{{{9, {floating, 8}},
                                                                              {7, {floating, 4}},
                                                                              {1, {signed_integer, 1}},
                                                                              {2, {unsigned_integer, 1}},
                                                                              {3, {signed_integer, 2}},
                                                                              {4, {unsigned_integer, 2}},
                                                                              {5, {signed_integer, 4}},
                                                                              {6, {unsigned_integer, 4}},
                                                                              {12, {signed_integer, 8}},
                                                                              {13, {unsigned_integer, 8}}}};

struct Element {
  std::uint32_t type = 0, byte_count = 0;
  std::uint64_t end = 0;  ///< with its padding
};

class Walk {
 public:
  Walk(const RawFile& file, MatVariable variable, bool swapped, MatIndex& index, std::uint64_t& seen)
      : stream_(file, variable), variable_(variable), swapped_(swapped), index_(index), seen_(seen) {}

  Element element() {
    const std::uint32_t first = word();
    const bool is_small = first >> 16 != 0;  // its bytes lie in the rest of its tag
    const std::uint32_t byte_count = is_small ? first >> 16 : word();
    if (is_small && byte_count > 4) throw Error(damaged_file);
    return {first & 0xffff, byte_count, stream_.position() + (is_small ? 4 : round_up<std::uint64_t>(byte_count, 8))};
  }

  /// A structure's fields take their names from it.
  void matrix(const std::string& field_name, int depth) {
    if (++seen_ > max_file_entries) throw Error(fmt::format("it is beyond the limit of {} arrays", max_file_entries));
    if (depth > max_nesting) throw Error(fmt::format("its structures nest beyond the limit of {} deep", max_nesting));
    const Element whole = element();
    if (depth == 0) variable_bytes_ = stream_.position() + whole.byte_count;
    if (variable_bytes_ > stream_.most_bytes() || stream_.position() + whole.byte_count > variable_bytes_)
      throw Error(damaged_file);
    if (whole.type == matrix_type && whole.byte_count > 0) contents(field_name, depth);
    stream_.skip_to(whole.end);
  }

 private:
  std::uint32_t word() {
    std::array<std::byte, 4> bytes{};
    stream_.read(bytes);
    if (swapped_) std::ranges::reverse(bytes);
    return std::bit_cast<std::uint32_t>(bytes);
  }

  std::vector<std::uint64_t> words(std::uint32_t most) {
    const Element list = element();
    if (list.byte_count < 4 || list.byte_count > 4 * most) throw Error(damaged_file);
    std::vector<std::uint64_t> values(list.byte_count / 4);
    for (std::uint64_t& value : values) value = word();
    stream_.skip_to(list.end);
    return values;
  }

  std::string text(std::uint64_t most_bytes) {
    const Element letters = element();
    if (letters.byte_count > most_bytes) throw Error(damaged_file);
    std::string value(letters.byte_count, '\0');
    stream_.read(std::as_writable_bytes(std::span(value)));
    stream_.skip_to(letters.end);
    return value;
  }

  void contents(const std::string& field_name, int depth) {
    const std::uint64_t flags = words(2)[0], kind = flags & 0xff;
    const bool is_number = kind >= first_number_class && kind < first_number_class + number_types.size();
    if (kind != structure_class && (!is_number || (flags & complex_or_logical) != 0)) return;
    ArrayEntry array{.shape = words(most_axes)};
    std::ranges::reverse(array.shape);
    array.name = field_name + text(64 * std::uint64_t{most_name_bytes});
    if (is_number) return numbers(std::move(array), number_types.at(kind - first_number_class).second);
    if (array.count() != 1) return;
    const std::uint64_t width = words(1)[0];
    const std::string names = text(max_file_entries * most_name_bytes);
    for (std::size_t start = 0; width > 0 && start < names.size(); start += width) {
      const std::string padded = names.substr(start, std::min<std::uint64_t>(width, most_name_bytes));
      matrix(array.name + "/" + padded.substr(0, padded.find('\0')), depth + 1);
    }
  }

  void numbers(ArrayEntry array, PixelFormat of_class) {
    if (array.count() == 0 || array.name.empty()) return;
    const Element values = element();
    const auto type = std::ranges::find_if(number_types, [&](const auto& known) { return known.first == values.type; });
    if (type == number_types.end() || array.count() * double(type->second.bytes) != values.byte_count ||
        stream_.position() + values.byte_count > variable_bytes_) {
      throw Error(fmt::format("`{}` does not hold the values that it claims; {}", array.name, damaged_file));
    }
    const PixelFormat format{type->second.kind, type->second.bytes, swapped_};
    index_.arrays.push_back(std::move(array));
    index_.values.push_back({variable_, variable_bytes_, stream_.position(), format, of_class.largest_value()});
  }

  MatStream stream_;
  MatVariable variable_;
  std::uint64_t variable_bytes_ = 0;
  bool swapped_;
  MatIndex& index_;
  std::uint64_t& seen_;
};

}  // namespace

MatIndex index_mat_file(const RawFile& file) {
  const std::string header = file.head(header_bytes);
  if (header.size() < header_bytes) throw Error(truncated_file);
  if (!header.ends_with("IM") && !header.ends_with("MI")) throw Error(damaged_file);
  const bool swapped = header.ends_with("MI") == (std::endian::native == std::endian::little);
  MatIndex index;
  for (std::uint64_t offset = header_bytes, seen = 0; offset + 8 <= file.size();) {
    const Element top = Walk(file, {offset, 8}, swapped, index, seen).element();
    if (top.byte_count > file.size() - offset - 8) throw Error(truncated_file);
    const bool is_compressed = top.type == compressed_type;
    const MatVariable variable{is_compressed ? offset + 8 : offset,
                               top.byte_count + std::uint64_t{is_compressed ? 0U : 8U}, is_compressed};
    Walk(file, variable, swapped, index, seen).matrix("", 0);
    offset += is_compressed ? std::uint64_t{8} + top.byte_count : top.end;
  }
  return index;
}

}  // namespace fpmkit
