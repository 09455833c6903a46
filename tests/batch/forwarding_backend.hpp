#pragma once

#include "reconstruction/backend.hpp"

namespace fpmkit {

/// Another back end, of which a test overrides a part.
class ForwardingBackend : public Backend {
 public:
  explicit ForwardingBackend(std::unique_ptr<Backend> real) : real_(std::move(real)) {}

  DeviceInfo info() const override { return real_->info(); }
  std::unique_ptr<Band> load(const FrameSource& source, Region region, const std::stop_token& stop) override {
    return real_->load(source, region, stop);
  }
  std::unique_ptr<FrameStore> reserve_frames(int slots, std::size_t frame_bytes) override {
    return real_->reserve_frames(slots, frame_bytes);
  }
  void clean(const CleanStack& stack, FrameRange frames, Region region, std::span<std::byte> pixels) override {
    real_->clean(stack, frames, region, pixels);
  }
  std::unique_ptr<Workspace> open(const Plan& plan, int held_tiles) override { return real_->open(plan, held_tiles); }
  void transform(Image<Complex>& image, Direction direction) override { real_->transform(image, direction); }
  std::unique_ptr<Imager> make_imager(const Scene& scene) override { return real_->make_imager(scene); }
  const ImageOperators& operators() const override { return real_->operators(); }

 private:
  std::unique_ptr<Backend> real_;
};

}  // namespace fpmkit
