#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/hdf5/library.hpp"
#include "io/pixels/raw_file.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit::hdf5 {

/// The context of a failure that only a damaged file explains.
inline constexpr std::string_view damaged = damaged_file;

/// HDF5 trusts a damaged width, and crashes when it converts such a number.
inline constexpr std::size_t widest_number_bytes = 16;

/// A dataset holds text or the like.
struct NotNumbers : Error {
  using Error::Error;
};

/// An open dataset of real numbers, all stored in its own file.
struct Dataset {
  std::string name;
  Handle handle;
  Shape shape;

  /// The caller has checked that the shape is small.
  std::vector<double> values() const;
  /// The one value of a dataset whose shape is (), (1,), (1, 1) and so on.
  double scalar() const;
  /// False if the file holds far fewer bytes than even compressed values would take.
  bool is_stored() const;
  /// As a vector, a row or a column.
  bool is_list_of(hsize_t count) const {
    return shape == Shape{count} || shape == Shape{count, 1} || shape == Shape{1, count};
  }
};

/// The root of an HDF5 file, or a group at the root. Names match in any letter case. Errors leave naming the file to
/// the caller.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path, const std::string& group = "");

  bool has(std::string_view name) const;
  Dataset open(std::string_view name) const;
  std::optional<double> scalar_attribute(std::string_view name) const;

  /// Of all datasets, in groups too. Links are not followed, and what MATLAB keeps for itself is left out.
  std::vector<std::string> dataset_paths() const;
  /// By the exact path from the root.
  Dataset open_path(const std::string& path) const;

 private:
  Handle file_;
  std::string group_;  ///< with a closing slash, unless it is the root
  std::vector<std::string> names_, attribute_names_;
};

}  // namespace fpmkit::hdf5
