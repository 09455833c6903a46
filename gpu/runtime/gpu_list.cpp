#include "gpu/runtime/gpu_list.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <span>

namespace fpmkit {

std::vector<std::string> list_gpus() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) count = 0;
  std::vector<std::string> gpus;
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp properties{};
    if (cudaGetDeviceProperties(&properties, i) != cudaSuccess) continue;
    const std::span<const unsigned char> id(reinterpret_cast<const unsigned char*>(properties.uuid.bytes), 16);
    const auto part = [&](int first, int bytes) {
      return fmt::format("{:02x}", fmt::join(id.subspan(first, bytes), ""));
    };
    gpus.push_back(fmt::format("GPU-{}-{}-{}-{}-{}", part(0, 4), part(4, 2), part(6, 2), part(8, 2), part(10, 6)));
  }
  cudaGetLastError();
  return gpus;
}

void expect_many_streams() {
  // By default, streams beyond the eighth queue up behind others, and a thread that waits keeps its core busy.
  ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
  cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
  cudaGetLastError();
}

}  // namespace fpmkit
