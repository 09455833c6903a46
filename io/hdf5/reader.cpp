#include "io/hdf5/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "io/hdf5/local_dataset.hpp"
#include "io/limits.hpp"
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
  const auto says = [&](std::string_view words) { return cause.contains(words); };
  if (says("signature not found"))
    throw Error("it is not an HDF5 file, nor MAT, TIFF, PNG or BMP; save the frames in one of these");
  if (says("truncated")) throw Error(truncated_file);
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

std::vector<std::string> names_in(hid_t group) {
  std::vector<std::string> names;
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, append_name, &names), damaged);
  return names;
}

/// No kind for a soft or external link, which is not followed.
H5I_type_t kind_of(hid_t file, const std::string& path) {
  H5L_info_t link{};
  if (H5Lget_info(file, path.c_str(), &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_HARD) return H5I_BADID;
  return H5Iget_type(Handle(H5Oopen(file, path.c_str(), H5P_DEFAULT), damaged));
}

/// The exact name if it is there, else those that differ from it only in letter case.
std::vector<std::string> matches(const std::vector<std::string>& names, std::string_view wanted) {
  if (std::ranges::contains(names, wanted)) return {std::string(wanted)};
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

  if ((kind == H5T_INTEGER || kind == H5T_FLOAT) && H5Tget_size(type) <= widest_number_bytes) return;
  const std::string_view held = kind == H5T_STRING     ? "text"
                                : kind == H5T_COMPOUND ? "complex or compound values"
                                                       : "values that are not plain numbers";
  throw NotNumbers(fmt::format("`{}` holds {}; store real numbers of an integer or float type", name, held));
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
  std::vector<double> values(std::ranges::fold_left(shape, hsize_t{1}, std::multiplies()));
  check(H5Dread(handle, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()),
        fmt::format("cannot read `{}`: {}", name, damaged));
  return values;
}

bool Dataset::is_stored() const {
  const Lock lock;
  const double count = std::ranges::fold_left(shape, 1.0, std::multiplies<double>());
  hsize_t bytes = 0;
  check(H5Fget_filesize(Handle(H5Iget_file_id(handle)), &bytes));
  // A virtual dataset has no storage of its own, and draws on the rest of its file.
  if (H5Pget_layout(Handle(H5Dget_create_plist(handle), damaged)) != H5D_VIRTUAL)
    bytes = std::min(bytes, H5Dget_storage_size(handle));
  return count <= double(max_deflate_ratio) * double(bytes + 1024);
}

double Dataset::scalar() const {
  require_one_value(name, shape);
  return values()[0];
}

Reader::Reader(const std::filesystem::path& path, const std::string& group) : group_(group.empty() ? "" : group + "/") {
  const Lock lock;
  file_ = open_file(path);
  if (!group.empty() && kind_of(file_, group) != H5I_GROUP) {
    throw Error(fmt::format("`{}` is not a group of this file; store a whole stack in it", group));
  }
  const Handle root(H5Gopen2(file_, ("/" + group).c_str(), H5P_DEFAULT), damaged);
  names_ = names_in(root);
  check(H5Aiterate2(root, H5_INDEX_NAME, H5_ITER_INC, nullptr, append_name, &attribute_names_), damaged);
}

bool Reader::has(std::string_view name) const { return !matches(names_, name).empty(); }

Dataset Reader::open(std::string_view name) const { return open_path(group_ + only_match(names_, name)); }

Dataset Reader::open_path(const std::string& path) const {
  const Lock lock;
  Dataset dataset{path, open_local_dataset(file_, path)};
  require_real_numbers(dataset.name, Handle(H5Dget_type(dataset.handle), damaged));
  dataset.shape = shape_of(Handle(H5Dget_space(dataset.handle), damaged));
  return dataset;
}

std::vector<std::string> Reader::dataset_paths() const {
  const Lock lock;
  std::vector<std::string> paths;
  std::vector<std::pair<std::string, int>> groups{{"", 0}};
  for (std::size_t next = 0; next < groups.size(); ++next) {
    const auto [group, depth] = groups[next];
    if (depth > max_nesting) throw Error(fmt::format("its groups nest beyond the limit of {} deep", max_nesting));
    for (const std::string& name : names_in(Handle(H5Gopen2(file_, ("/" + group).c_str(), H5P_DEFAULT), damaged))) {
      if (name.starts_with('#')) continue;
      // A link is listed as a dataset, so that opening it tells where it leads.
      if (kind_of(file_, group + name) == H5I_GROUP) {
        groups.emplace_back(group + name + "/", depth + 1);
      } else {
        paths.push_back(group + name);
      }
      if (groups.size() + paths.size() > max_file_entries) {
        throw Error(fmt::format("it is beyond the limit of {} arrays and groups", max_file_entries));
      }
    }
  }
  return paths;
}

std::optional<double> Reader::scalar_attribute(std::string_view name) const {
  if (matches(attribute_names_, name).empty()) return std::nullopt;
  const Lock lock;
  const Handle attribute(H5Aopen_by_name(file_, ("/" + group_).c_str(), only_match(attribute_names_, name).c_str(),
                                         H5P_DEFAULT, H5P_DEFAULT),
                         damaged);
  require_real_numbers(name, Handle(H5Aget_type(attribute), damaged));
  require_one_value(name, shape_of(Handle(H5Aget_space(attribute), damaged)));
  double value = 0;
  check(H5Aread(attribute, H5T_NATIVE_DOUBLE, &value), damaged);
  return value;
}

}  // namespace fpmkit::hdf5
