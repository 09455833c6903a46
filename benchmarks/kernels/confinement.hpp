#pragma once

#include <cuda_runtime_api.h>

#include <functional>

struct CUgreenCtx_st;

namespace fpmkit {

/// A few of the GPU's multiprocessors: as few as it will grant, from `wanted` up. Needs CUDA 12.5.
class Confinement {
 public:
  explicit Confinement(int wanted);
  Confinement(const Confinement&) = delete;
  ~Confinement();

  int multiprocessors() const { return multiprocessors_; }
  /// What is launched here runs on those multiprocessors alone.
  cudaStream_t stream() const { return stream_; }
  /// Times what `work` queues on that stream, once.
  double seconds(const std::function<void()>& work) const;

 private:
  CUgreenCtx_st* context_ = nullptr;
  cudaStream_t stream_ = nullptr;
  int multiprocessors_ = 0;
};

}  // namespace fpmkit
