#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>

#include "app/python/keywords.hpp"

// Text crosses as file names do, since it may hold one that is not UTF-8.

namespace fpmkit::python {

namespace nb = nanobind;

inline nb::object to_text(const std::string& text) {
  PyObject* const decoded = PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text));
  if (!decoded) throw nb::python_error();
  return nb::steal(decoded);
}

inline nb::tuple to_texts(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_text(text));
  return nb::tuple(list);
}

inline Statements to_statements(const nb::dict& typed) {
  Statements statements;
  for (const auto [key, value] : typed) {
    const auto text = nb::cast<nb::bytes>(value);
    statements.emplace_back(nb::cast<std::string>(key), std::string(text.c_str(), text.size()));
  }
  return statements;
}

/// A NumPy array over memory that `owner` keeps alive.
template <class T>
nb::object array_over(T* values, const std::vector<std::size_t>& shape, std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  const nb::capsule capsule(new Owner(std::move(owner)), [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
  return nb::ndarray<nb::numpy, T>(values, shape.size(), shape.data(), capsule).cast();
}

/// Without a shape, it has one axis.
template <class T>
nb::object to_array(std::vector<T> values, std::vector<std::size_t> shape = {}) {
  if (shape.empty()) shape.push_back(values.size());
  const auto kept = std::make_shared<std::vector<T>>(std::move(values));
  return array_over(kept->data(), shape, kept);
}

inline nb::object to_array(const Image<float>& image) {
  return to_array(image.pixels, {std::size_t(image.extent.rows), std::size_t(image.extent.columns)});
}

inline nb::object to_array(const std::vector<Point>& points) {
  std::vector<double> values;
  for (const Point point : points) values.insert(values.end(), {point.row, point.column});
  return to_array(std::move(values), {points.size(), 2});
}

}  // namespace fpmkit::python
