#include "benchmarks/kernels/confinement.hpp"

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include "benchmarks/table.hpp"
#include "gpu/runtime/device_memory.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {

#if CUDA_VERSION >= 12050
namespace {

/// The driver is not linked, so that the program starts without one.
template <class Function, class... Arguments>
CUresult call_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  auto* const function = reinterpret_cast<Function*>(dlsym(driver, name));
  return function != nullptr ? function(arguments...) : CUDA_ERROR_NOT_FOUND;
}

void require(const char* name, CUresult status) {
  if (status != CUDA_SUCCESS) throw Error(fmt::format("{} failed with status {}", name, int(status)));
}

#define FPMKIT_DRIVER(function, ...) require(#function, call_driver<decltype(function)>(#function, __VA_ARGS__))

}  // namespace

// Launching few blocks would not do: each would get a multiprocessor to itself. A green context owns a part of the GPU.
Confinement::Confinement(int wanted) {
  CUdevResource all{}, part{};
  unsigned parts = 1;
  FPMKIT_DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
  FPMKIT_DRIVER(cuDevSmResourceSplitByCount, &part, &parts, &all, nullptr,
                CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING, wanted);
  CUdevResourceDesc description = nullptr;
  FPMKIT_DRIVER(cuDevResourceGenerateDesc, &description, &part, 1);
  FPMKIT_DRIVER(cuGreenCtxCreate, &context_, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  FPMKIT_DRIVER(cuGreenCtxStreamCreate, &stream_, context_, CU_STREAM_NON_BLOCKING, 0);
  multiprocessors_ = int(part.sm.smCount);
}

Confinement::~Confinement() {
  cudaStreamDestroy(stream_);
  call_driver<decltype(cuGreenCtxDestroy)>("cuGreenCtxDestroy", context_);
}

double Confinement::seconds(const std::function<void()>& work) const {
  finish_stream();
  return seconds_of([&] {
    work();
    check(cudaStreamSynchronize(stream_));
  });
}
#else
Confinement::Confinement(int) { throw Error("confining kernels needs CUDA 12.5 or later"); }
Confinement::~Confinement() = default;
double Confinement::seconds(const std::function<void()>&) const { return 0; }
#endif

}  // namespace fpmkit
