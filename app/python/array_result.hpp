#pragma once

#include <array>
#include <memory>

#include "reconstruction/core/result.hpp"

namespace fpmkit::python {

/// A result whose channels follow one another in memory, so that NumPy can show them as they lie.
class ArrayResult final : public ResultStore {
 public:
  /// The same result if it is one of these, and otherwise a copy.
  static std::shared_ptr<const ArrayResult> from(const std::shared_ptr<const ResultSource>& source);

  void begin(Extent extent) override { allocate(extent, 1); }
  void write_rows(int first_row, std::span<const float> amplitude, std::span<const float> phase) override;
  void finish(const Report& report) override { reports_ = {report}; }

  std::span<const Report> reports() const override { return reports_; }
  void read(Quantity quantity, int channel, Region region, std::span<float> pixels) const override;

  float* row(Quantity quantity, int channel, int index) const;

 private:
  void allocate(Extent extent, int channels);

  Extent extent_;
  std::array<std::unique_ptr<float[]>, 2> planes_;  ///< by Quantity
  std::vector<Report> reports_;
};

}  // namespace fpmkit::python
