#pragma once

#include <span>

#include "io/recording.hpp"

namespace fpmkit {

/// An array of real numbers in an HDF5 or MAT file.
struct ArrayEntry {
  std::string name;                  ///< with the groups or structures that it lies in, joined by /
  std::vector<std::uint64_t> shape;  ///< as it is stored, with the slowest axis first

  /// As a double, since a damaged shape may overflow any integer.
  double count() const;
};

/// Errors leave naming the file to the caller, except those of reading frames.
class ArrayFile {
 public:
  virtual ~ArrayFile() = default;
  virtual const std::vector<ArrayEntry>& arrays() const = 0;
  /// The caller has checked that they are few.
  virtual std::vector<double> values(const ArrayEntry& array) const = 0;
  /// Of an array that fits a StackLayout and is within the limits.
  virtual std::shared_ptr<const Frames> frames(const ArrayEntry& array) const = 0;
  /// Throws the reason if the file has something of this name that is not among its arrays. With no name, that
  /// is any array that cannot be read.
  virtual void explain_absence(std::string_view /*name*/) const {}

  /// Null if there is none. A dot may stand for a /, and another letter case will do.
  const ArrayEntry* find(std::string_view name) const;
};

/// The array that the setup names, else the first of the usual names that is there, else the only one that could be.
const ArrayEntry& choose_frames(const ArrayFile& file, const Setup& setup,
                                std::span<const std::string_view> usual_names);

/// Frames count along the slowest axis, unless only the fastest is as long as expected.
std::shared_ptr<const Frames> open_array_frames(const ArrayFile& file, const ArrayEntry& array,
                                                std::optional<int> expected_count, const ReadRequest& request);

}  // namespace fpmkit
