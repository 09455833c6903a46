#include "io/result/stored_group.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "io/hdf5/local_dataset.hpp"
#include "io/hdf5/writer.hpp"
#include "io/limits.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

using hdf5::check;
using hdf5::damaged;
using hdf5::Handle;
using hdf5::widest_number_bytes;

constexpr double max_report_array_bytes = 0x1p32;

double element_count(const hdf5::Shape& shape) {
  return std::ranges::fold_left(shape, 1.0, [](double count, hsize_t n) { return count * double(n); });
}

}  // namespace

StoredGroup::StoredGroup(const std::filesystem::path& path) : prefix_("/") {
  const hdf5::Lock lock;
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, true, true));
  handle_ = Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access),
                   "it is not HDF5, is damaged, or is open for writing; give the .h5 file that reconstruct wrote");
  file_bytes_ = double(file_size(path));
}

bool StoredGroup::has(const std::string& name) const {
  const hdf5::Lock lock;
  return check(H5Lexists(handle_, name.c_str(), H5P_DEFAULT), damaged) > 0;
}

StoredGroup StoredGroup::group(const std::string& name) const {
  const hdf5::Lock lock;
  H5L_info_t link{};
  if (H5Lget_info(handle_, name.c_str(), &link, H5P_DEFAULT) < 0)
    throw Error(fmt::format("`{}{}` is missing; reconstruct the stack again", prefix_, name));
  if (link.type != H5L_TYPE_HARD)
    throw Error(fmt::format("`{}{}` is a link, which is not followed; copy the group into this file", prefix_, name));
  StoredGroup inner;
  inner.handle_ = Handle(H5Gopen2(handle_, name.c_str(), H5P_DEFAULT), damaged);
  inner.prefix_ = prefix_ + name + "/";
  inner.file_bytes_ = file_bytes_;
  return inner;
}

hdf5::Dataset StoredGroup::dataset(const std::string& name) const {
  const hdf5::Lock lock;
  hdf5::Dataset stored{.name = prefix_ + name};
  if (!has(name)) throw Error(fmt::format("`{}` is missing; reconstruct the stack again", stored.name));
  stored.handle = hdf5::open_local_dataset(Handle(H5Iget_file_id(handle_)), stored.name);
  const Handle space(H5Dget_space(stored.handle), damaged), type(H5Dget_type(stored.handle), damaged);
  stored.shape.resize(check(H5Sget_simple_extent_ndims(space), damaged));
  check(H5Sget_simple_extent_dims(space, stored.shape.data(), nullptr), damaged);
  if (H5Tget_size(type) > widest_number_bytes ||
      element_count(stored.shape) * double(H5Tget_size(type)) > max_deflate_ratio * file_bytes_) {
    throw Error(fmt::format("`{}` of shape {} is more than the file can hold, so {}", stored.name,
                            hdf5::describe(stored.shape), damaged));
  }
  return stored;
}

template <class T>
StoredValues<T> StoredGroup::array(const std::string& name, const hdf5::Shape& shape) const {
  const hdf5::Lock lock;
  const hdf5::Dataset stored = dataset(name);
  const auto fits = [](hsize_t length, hsize_t wanted) { return wanted == any ? length <= INT_MAX : length == wanted; };
  if (!std::ranges::equal(stored.shape, shape, fits) ||
      element_count(stored.shape) * sizeof(T) > max_report_array_bytes) {
    throw Error(fmt::format("`{}` has shape {}, which does not fit the rest of the result; reconstruct the stack again",
                            stored.name, hdf5::describe(stored.shape)));
  }
  StoredValues<T> array{stored.shape, std::vector<T>(std::size_t(element_count(stored.shape)))};
  if (array.values.empty()) return array;
  check(
      H5Dread(stored.handle, hdf5::type_of(hdf5::element_of(T{})), H5S_ALL, H5S_ALL, H5P_DEFAULT, array.values.data()),
      fmt::format("cannot read `{}` as numbers: {}", stored.name, damaged));
  return array;
}

template StoredValues<float> StoredGroup::array(const std::string&, const hdf5::Shape&) const;
template StoredValues<double> StoredGroup::array(const std::string&, const hdf5::Shape&) const;
template StoredValues<Complex> StoredGroup::array(const std::string&, const hdf5::Shape&) const;

std::optional<Handle> StoredGroup::attribute(const std::string& name, H5T_class_t kind) const {
  if (check(H5Aexists(handle_, name.c_str()), damaged) == 0) return std::nullopt;
  Handle stored(H5Aopen(handle_, name.c_str(), H5P_DEFAULT), damaged);
  const Handle type(H5Aget_type(stored), damaged), space(H5Aget_space(stored), damaged);
  if (H5Tget_class(type) != kind || H5Sget_simple_extent_npoints(space) != 1 ||
      (kind == H5T_STRING ? H5Tis_variable_str(type) <= 0 : H5Tget_size(type) > widest_number_bytes)) {
    throw Error(fmt::format("the attribute `{}` of `{}` is not one {}; reconstruct the stack again", name, prefix_,
                            kind == H5T_STRING ? "text of variable length" : "integer"));
  }
  return stored;
}

std::string StoredGroup::text(const std::string& name) const {
  const hdf5::Lock lock;
  const std::optional<Handle> stored = attribute(name, H5T_STRING);
  if (!stored) return "";
  char* characters = nullptr;
  check(H5Aread(*stored, Handle(H5Aget_type(*stored), damaged), static_cast<void*>(&characters)), damaged);
  const std::unique_ptr<char, herr_t (*)(void*)> owned(characters, H5free_memory);
  return owned ? owned.get() : "";
}

int StoredGroup::integer(const std::string& name) const {
  const hdf5::Lock lock;
  int value = 0;
  if (const auto stored = attribute(name, H5T_INTEGER)) check(H5Aread(*stored, H5T_NATIVE_INT, &value), damaged);
  return value;
}

}  // namespace fpmkit
