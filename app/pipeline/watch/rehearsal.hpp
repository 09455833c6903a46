#pragma once

#include "app/pipeline/batch/device_pool.hpp"

namespace fpmkit {

struct NoResult final : ResultSink {
  void begin(Extent) override {}
  void write_rows(int, std::span<const float>, std::span<const float>) override {}
  void finish(const Report&) override {}
};

/// Takes blank frames briefly through a GPU's solver, so that its kernels are loaded and its memory is mapped by the
/// time that the real ones are there.
void rehearse(const BatchSettings& settings, const FramesInfo& frames, DevicePool& devices,
              const std::stop_token& stop);

}  // namespace fpmkit
