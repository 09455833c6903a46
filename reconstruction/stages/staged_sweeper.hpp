#pragma once

#include <functional>
#include <utility>

#include "reconstruction/stages/staged_steps.hpp"

namespace fpmkit {

/// Five passes over the batch for each step or round.
template <class Device>
class StagedSweeper final : public Sweeper {
 public:
  using Transform = std::function<void(Complex* images, Extent extent, int count, Direction direction)>;

  StagedSweeper(Device& device, TileShape shape, std::string name, Transform transform)
      : device_(device), shape_(shape), name_(std::move(name)), transform_(std::move(transform)) {}

  std::string name() const override { return name_; }
  Index pixel_at(int place) const override { return {place / shape_.camera_side(), place % shape_.camera_side()}; }

  void sweep(const BatchView& batch, std::span<const StepRange> rounds) override {
    std::vector<staged::Pass> passes(serial_steps(batch, rounds));
    for (int step = 0; step < std::ssize(passes); ++step) passes[step].steps = {step, 1};
    for (const StepRange round : rounds) passes.push_back({round});
    staged::sweep(device_, batch, std::span<const staged::Pass>(passes), nullptr, transform_);
  }

 private:
  Device& device_;
  TileShape shape_;
  std::string name_;
  Transform transform_;
};

}  // namespace fpmkit
