#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/hdf5/library.hpp"
#include "io/output_file.hpp"
#include "reconstruction/core/complex.hpp"

namespace fpmkit::hdf5 {

enum class Element { uint16, int32, float32, float64, complex64 };

constexpr Element element_of(std::uint16_t /*value*/) { return Element::uint16; }
constexpr Element element_of(std::int32_t /*value*/) { return Element::int32; }
constexpr Element element_of(float /*value*/) { return Element::float32; }
constexpr Element element_of(double /*value*/) { return Element::float64; }
constexpr Element element_of(Complex /*value*/) { return Element::complex64; }

/// The caller holds the lock.
Handle type_of(Element element);

/// The place in the file of a contiguous dataset's values.
struct Storage {
  std::uint64_t offset = 0, byte_count = 0;
};

/// Writes an HDF5 file without time stamps. HDF5 writes only the structure; values go straight to the file, so they
/// need no lock, no fill pass and no copy.
class Writer {
 public:
  explicit Writer(OutputFile output);

  void add_group(const std::string& path);
  /// Adds a dataset whose values are all given later, to `write`. An empty unit is left out.
  Storage reserve(const std::string& path, Element element, const Shape& shape, const std::string& unit = "");

  /// Thread-safe.
  template <class T>
  void write(Storage storage, std::size_t first_element, std::span<const T> values) const {
    write_bytes(storage, first_element * sizeof(T), std::as_bytes(values));
  }

  template <class T>
  void add_array(const std::string& path, const std::vector<T>& values, const Shape& shape,
                 const std::string& unit = "") {
    write(reserve(path, element_of(T{}), shape, unit), 0, std::span(values));
  }

  template <class T>
  void add_scalar(const std::string& path, T value, const std::string& unit = "") {
    add_array(path, std::vector{value}, {}, unit);
  }

  void set_attribute(const std::string& path, const std::string& name, const std::string& text);
  void set_attribute(const std::string& path, const std::string& name, std::int32_t number);
  void set_attribute(const std::string& path, const std::string& name, double number);

  /// Closes the file and gives it its name.
  void commit();

 private:
  void write_bytes(Storage storage, std::uint64_t offset, std::span<const std::byte> bytes) const;
  void set_attribute(const std::string& path, const std::string& name, hid_t type, const void* value);
  /// Passes on the result of an HDF5 call that may touch the disk, or throws an Error that names the file.
  hid_t written(hid_t status) const;

  OutputFile output_;
  Handle file_;  ///< closed before the output is removed
};

}  // namespace fpmkit::hdf5
