#pragma once

#include <atomic>

#include "app/pipeline/choose_backend.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
#include "tests/batch/forwarding_backend.hpp"

namespace fpmkit {

/// What became of frames on a GPU, and how it is to fail.
struct GpuLog {
  std::atomic<int> stores = 0, uploads = 0;
  std::atomic<int> resident = 0, sampled = 0;  ///< of the frames of the last band that had any
  bool refuses_store = false, refuses_bands_beside_store = false;
};

/// The GPU if there is one, and otherwise the CPU posing as one.
class SpiedGpu final : public ForwardingBackend {
 public:
  explicit SpiedGpu(GpuLog& log) : ForwardingBackend(choose_backend({})), log_(log) {}

  DeviceInfo info() const override {
    DeviceInfo info = ForwardingBackend::info();
    info.is_host = false;
    return info;
  }

  std::unique_ptr<Band> load(const FrameSource& source, Region region, const std::stop_token& stop) override {
    if (log_.refuses_bands_beside_store && log_.stores > 0) throw Error("not enough GPU memory");
    const FrameSource& raw = source.clean_stack() ? source.clean_stack()->raw() : source;
    int resident = 0, sampled = 0;
    for (int frame = 0; frame < raw.info().frame_count(); ++frame) {
      resident += int(raw.resident(frame).pixels != nullptr);
      sampled += int(raw.early_sample(frame) != nullptr);
    }
    if (resident > 0) log_.resident = resident;
    if (sampled > 0) log_.sampled = sampled;
    return ForwardingBackend::load(source, region, stop);
  }

  std::unique_ptr<FrameStore> reserve_frames(int slots, std::size_t frame_bytes) override {
    if (log_.refuses_store) throw Error("not enough GPU memory");
    return std::make_unique<Store>(ForwardingBackend::reserve_frames(slots, frame_bytes), log_);
  }

 private:
  struct Store final : FrameStore {
    Store(std::unique_ptr<FrameStore> store, GpuLog& gpu_log) : real(std::move(store)), log(gpu_log) { ++log.stores; }
    ~Store() override { --log.stores; }

    ResidentFrame put(int slot, const FrameSource& source, int frame) override {
      const ResidentFrame resident = real->put(slot, source, frame);
      ++log.uploads;
      return resident;
    }

    std::unique_ptr<FrameStore> real;
    GpuLog& log;
  };

  GpuLog& log_;
};

}  // namespace fpmkit
