#pragma once

#include "reconstruction/core/frame_source.hpp"
#include "reconstruction/core/profile.hpp"

namespace fpmkit {

/// A stack as a profile corrects it: the true microscope, and intensities in place of a camera's curve.
class CalibratedStack final : public FrameSource {
 public:
  /// The source must outlive this.
  CalibratedStack(const FrameSource& source, const Profile& profile);

  const StackInfo& info() const override { return info_; }
  void read(int frame, Region region, std::span<std::byte> pixels) const override;
  const CleanStack* clean_stack() const override { return exponent_ == 1 ? source_.clean_stack() : nullptr; }
  ResidentFrame resident(int frame) const override {
    return exponent_ == 1 ? source_.resident(frame) : ResidentFrame{};
  }

 private:
  const FrameSource& source_;
  float exponent_;
  StackInfo info_;
};

/// Undoes a response curve, keeping the sign of noise below zero.
inline float linearised(float value, float exponent) {
  return std::copysign(std::pow(std::abs(value), exponent), value);
}

}  // namespace fpmkit
