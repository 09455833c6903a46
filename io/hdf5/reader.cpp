#include "io/hdf5/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <numeric>

#include "io/hdf5/local_dataset.hpp"
#include "reconstruction/core/error.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit::hdf5 {
namespace {

Handle open_file(const std::filesystem::path& path) {
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // The lock keeps us from reading a half-written file, but cluster file systems often have none.
  check(H5Pset_file_locking(access, true, true));
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  if (file >= 0) return Handle(file);

  const std::string cause = last_failure();
  const auto says = [&](std::string_view words) { return cause.find(words) != std::string::npos; };
  if (says("signature not found")) throw Error("it is not an HDF5 file; save the stack as HDF5 in the exchange layout");
  if (says("truncated")) throw Error("the file is truncated; copy or save it again");
  if (says("temporarily unavailable") || says("already open for write")) {
    throw Error("another program has it open for writing, or did not close it; close it there first");
  }
  throw_last_failure(damaged);
}

template <class Info>
herr_t append_name(hid_t /*parent*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

/// The exact name if it is there, else those that differ from it only in letter case.
std::vector<std::string> matches(const std::vector<std::string>& names, std::string_view wanted) {
  if (std::ranges::count(names, wanted) > 0) return {std::string(wanted)};
  std::vector<std::string> found;
  std::ranges::copy_if(names, std::back_inserter(found),
                       [&](const std::string& name) { return lower_case(name) == lower_case(wanted); });
  return found;
}

std::string only_match(const std::vector<std::string>& names, std::string_view wanted) {
  const std::vector<std::string> found = matches(names, wanted);
  if (found.empty()) throw Error(fmt::format("`{}` is missing", wanted));
  if (found.size() > 1) throw Error(fmt::format("`{}` could each be `{}`; keep one", fmt::join(found, "`, `"), wanted));
  return found[0];
}

void require_real_numbers(std::string_view name, hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  // HDF5 trusts a damaged width, and crashes when it converts such a number.
  constexpr std::size_t widest_number_bytes = 16;
  if ((kind == H5T_INTEGER || kind == H5T_FLOAT) && H5Tget_size(type) <= widest_number_bytes) return;
  const std::string_view held = kind == H5T_STRING     ? "text"
                                : kind == H5T_COMPOUND ? "complex or compound values"
                                                       : "values that are not plain numbers";
  throw Error(fmt::format("`{}` holds {}; store real numbers of an integer or float type", name, held));
}

Shape shape_of(hid_t space) {
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  Shape shape(check(H5Sget_simple_extent_ndims(space), damaged));
  check(H5Sget_simple_extent_dims(space, shape.data(), nullptr), damaged);
  return shape;
}

void require_one_value(std::string_view name, const Shape& shape) {
  if (std::ranges::all_of(shape, [](hsize_t length) { return length == 1; })) return;
  throw Error(fmt::format("`{}` has shape {}; store a single number", name, describe(shape)));
}

}  // namespace

std::vector<double> Dataset::values() const {
  const Lock lock;
  std::vector<double> values(std::accumulate(shape.begin(), shape.end(), hsize_t{1}, std::multiplies()));
  check(H5Dread(handle, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()),
        fmt::format("cannot read `{}`: {}", name, damaged));
  return values;
}

double Dataset::scalar() const {
  require_one_value(name, shape);
  return values()[0];
}

Reader::Reader(const std::filesystem::path& path) {
  const Lock lock;
  file_ = open_file(path);
  check(H5Literate(file_, H5_INDEX_NAME, H5_ITER_INC, nullptr, append_name, &names_), damaged);
  check(H5Aiterate2(file_, H5_INDEX_NAME, H5_ITER_INC, nullptr, append_name, &attribute_names_), damaged);
}

bool Reader::has(std::string_view name) const { return !matches(names_, name).empty(); }

Dataset Reader::open(std::string_view name) const {
  const Lock lock;
  Dataset dataset{.name = only_match(names_, name)};
  dataset.handle = open_local_dataset(file_, dataset.name);
  require_real_numbers(dataset.name, Handle(H5Dget_type(dataset.handle), damaged));
  dataset.shape = shape_of(Handle(H5Dget_space(dataset.handle), damaged));
  return dataset;
}

std::optional<double> Reader::scalar_attribute(std::string_view name) const {
  if (matches(attribute_names_, name).empty()) return std::nullopt;
  const Lock lock;
  const Handle attribute(H5Aopen(file_, only_match(attribute_names_, name).c_str(), H5P_DEFAULT), damaged);
  require_real_numbers(name, Handle(H5Aget_type(attribute), damaged));
  require_one_value(name, shape_of(Handle(H5Aget_space(attribute), damaged)));
  double value = 0;
  check(H5Aread(attribute, H5T_NATIVE_DOUBLE, &value), damaged);
  return value;
}

}  // namespace fpmkit::hdf5
