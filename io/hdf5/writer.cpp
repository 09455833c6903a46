#include "io/hdf5/writer.hpp"

#include <fcntl.h>

#include <cstddef>
#include <stdexcept>

namespace fpmkit::hdf5 {
namespace {

/// Large datasets start on a page, so that writing and mapping them touches whole pages.
constexpr hsize_t page_bytes = 4096, aligned_from_bytes = 1 << 20;

/// The compound that h5py reads as complex64.
Handle complex_type() {
  Handle type(H5Tcreate(H5T_COMPOUND, sizeof(Complex)));
  check(H5Tinsert(type, "r", offsetof(Complex, re), H5T_NATIVE_FLOAT));
  check(H5Tinsert(type, "i", offsetof(Complex, im), H5T_NATIVE_FLOAT));
  return type;
}

Handle timeless(hid_t property_class) {
  Handle properties(H5Pcreate(property_class));
  check(H5Pset_obj_track_times(properties, false));
  return properties;
}

}  // namespace

Handle type_of(Element element) {
  switch (element) {
    case Element::uint16:
      return Handle(H5Tcopy(H5T_NATIVE_UINT16));
    case Element::int32:
      return Handle(H5Tcopy(H5T_NATIVE_INT32));
    case Element::float32:
      return Handle(H5Tcopy(H5T_NATIVE_FLOAT));
    case Element::float64:
      return Handle(H5Tcopy(H5T_NATIVE_DOUBLE));
    case Element::complex64:
      break;
  }
  return complex_type();
}

Writer::Writer(OutputFile output) : output_(std::move(output)) {
  const Lock lock;
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false, true));  // nobody else knows the temporary name
  check(H5Pset_alignment(access, aligned_from_bytes, page_bytes));
  file_ =
      Handle(written(H5Fcreate(output_.temporary_path().c_str(), H5F_ACC_TRUNC, timeless(H5P_FILE_CREATE), access)));
  // HDF5 has truncated the file, so ext4 will write all of it to disk at its next close. That is free only now.
  const Descriptor closed_at_once(::open(output_.temporary_path().c_str(), O_RDONLY | O_CLOEXEC));
}

void Writer::add_group(const std::string& path) {
  const Lock lock;
  const Handle group(written(H5Gcreate2(file_, path.c_str(), H5P_DEFAULT, timeless(H5P_GROUP_CREATE), H5P_DEFAULT)));
}

Storage Writer::reserve(const std::string& path, Element element, const Shape& shape, const std::string& unit) {
  Storage storage;
  {
    const Lock lock;
    const Handle creation = timeless(H5P_DATASET_CREATE);
    check(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
    check(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    const Handle space(H5Screate_simple(int(shape.size()), shape.data(), nullptr));
    const Handle dataset(
        written(H5Dcreate2(file_, path.c_str(), type_of(element), space, H5P_DEFAULT, creation, H5P_DEFAULT)));
    storage = {H5Dget_offset(dataset), H5Dget_storage_size(dataset)};
  }
  if (!unit.empty()) set_attribute(path, "unit", unit);
  if (storage.byte_count > 0) output_.reserve(storage.offset, storage.byte_count);
  return storage;
}

void Writer::write_bytes(Storage storage, std::uint64_t offset, std::span<const std::byte> bytes) const {
  if (offset > storage.byte_count || bytes.size() > storage.byte_count - offset) {
    throw std::out_of_range("values beyond the end of their dataset");
  }
  output_.write(storage.offset + offset, bytes);
}

void Writer::set_attribute(const std::string& path, const std::string& name, const std::string& text) {
  const Lock lock;
  // Of variable length, which h5py reads as str rather than bytes.
  const Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  const char* characters = text.c_str();
  set_attribute(path, name, type, static_cast<const void*>(&characters));
}

void Writer::set_attribute(const std::string& path, const std::string& name, std::int32_t number) {
  const Lock lock;
  set_attribute(path, name, H5T_NATIVE_INT32, &number);
}

void Writer::set_attribute(const std::string& path, const std::string& name, double number) {
  const Lock lock;
  set_attribute(path, name, H5T_NATIVE_DOUBLE, &number);
}

void Writer::set_attribute(const std::string& path, const std::string& name, hid_t type, const void* value) {
  const Handle object(written(H5Oopen(file_, path.c_str(), H5P_DEFAULT))), space(H5Screate(H5S_SCALAR));
  const Handle attribute(written(H5Acreate2(object, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT)));
  written(H5Awrite(attribute, type, value));
}

void Writer::commit() {
  {
    const Lock lock;
    written(H5Fclose(file_.release()));
  }
  output_.commit();
}

hid_t Writer::written(hid_t status) const {
  if (status < 0) output_.fail(last_failure());
  return status;
}

}  // namespace fpmkit::hdf5
