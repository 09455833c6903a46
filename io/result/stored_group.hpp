#pragma once

#include <filesystem>
#include <optional>

#include "io/hdf5/reader.hpp"
#include "reconstruction/core/complex.hpp"

namespace fpmkit {

template <class T>
struct StoredValues {
  hdf5::Shape shape;
  std::vector<T> values;
};

/// A group of a result file. It leads to no other file, and allocates only what the file could hold. Errors leave
/// naming the file to the caller.
class StoredGroup {
 public:
  /// In a shape that is asked for, an axis of any length.
  static constexpr hsize_t any = H5S_UNLIMITED;

  /// The root.
  explicit StoredGroup(const std::filesystem::path& path);

  bool has(const std::string& name) const;
  StoredGroup group(const std::string& name) const;
  hdf5::Dataset dataset(const std::string& name) const;

  /// For T of float, double or Complex.
  template <class T>
  StoredValues<T> array(const std::string& name, const hdf5::Shape& shape) const;
  double scalar(const std::string& name) const { return array<double>(name, {}).values[0]; }

  /// Attributes. One that is absent gives empty text, or 0.
  std::string text(const std::string& name) const;
  int integer(const std::string& name) const;

 private:
  StoredGroup() = default;
  std::optional<hdf5::Handle> attribute(const std::string& name, H5T_class_t kind) const;

  hdf5::Handle handle_;
  std::string prefix_;
  double file_bytes_ = 0;
};

}  // namespace fpmkit
