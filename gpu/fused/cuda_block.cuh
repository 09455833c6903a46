#pragma once

#include "gpu/fused/layout.hpp"
#include "gpu/runtime/loops.cuh"

namespace fpmkit {

/// A CUDA thread block, as block code sees it. The tests run the same code on host threads.
struct CudaBlock {
  /// Opaque, so that the compiler recomputes addresses where they are used. Hoisted out of the loop, they spill.
  __device__ static int thread() {
    int index = 0;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
    __builtin_assume(index >= 0 && index < 1024);
    return index;
  }

  __device__ static void sync() { __syncthreads(); }
  __device__ static void sync_warp() { __syncwarp(); }
  template <class Total>
  __device__ static Total warp_total(Total fit) {
    return merge_over_warp(fit);
  }
  __device__ static void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

  /// Raises a counter once other blocks can see all that this block has written. The last warp does it, so that the
  /// first can go on.
  __device__ static void count_when_written(int* counter, int amount = 1) {
    __syncthreads();
    if (threadIdx.x + 1 < blockDim.x) return;
#if __CUDA_ARCH__ >= 700
    asm volatile("red.release.gpu.add.s32 [%0], %1;" ::"l"(counter), "r"(amount) : "memory");
#else
    __threadfence();
    atomicAdd(counter, amount);
#endif
  }

  /// Returns when the counter has reached a value, and this block can see what those that raised it had written.
  __device__ static void wait_for_count(const int* counter, int value) {
    if (threadIdx.x == 0) poll(counter, value);
    __syncthreads();
  }
  /// The same, but no warp waits for another.
  __device__ static void wait_in_each_warp(const int* counter, int value) {
    if (threadIdx.x % warp_size == 0) poll(counter, value);
    __syncwarp();
  }

  /// The value has arrived once this thread has waited for its copies.
  __device__ static void start_copy(Complex& in_shared, const Complex& in_global) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(unsigned(__cvta_generic_to_shared(&in_shared))),
                 "l"(__cvta_generic_to_global(&in_global))
                 : "memory");
#else
    in_shared = in_global;
#endif
  }
  __device__ static void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  }

  /// These mark data that will not be needed again, so that the caches drop it first.
  __device__ static Complex read_once(const Complex* address) {
    const float2 value = __ldcs(reinterpret_cast<const float2*>(address));
    return {value.x, value.y};
  }
  __device__ static CodeChunk read_once(const CodeChunk* address) {
    const uint4 bits = __ldcs(reinterpret_cast<const uint4*>(address));
    return {{bits.x, bits.y, bits.z, bits.w}};
  }
  __device__ static void write_once(Complex* address, Complex value) {
    asm volatile("st.global.cs.v2.f32 [%0], {%1, %2};" ::"l"(address), "f"(value.re), "f"(value.im) : "memory");
  }

  /// Puts the code into the mantissa of 2^23, which avoids the slow conversion unit.
  __device__ static float code_in(unsigned pair, int half) {
    return __uint_as_float(__byte_perm(pair, 0x4b000000, half == 0 ? 0x7410 : 0x7432)) - 0x1p23f;
  }

 private:
  __device__ static void poll(const int* counter, int value) {
    for (int seen = 0; seen < value;) {
#if __CUDA_ARCH__ >= 700
      asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
#else
      seen = *static_cast<const volatile int*>(counter);
      __threadfence();
#endif
    }
  }
};

/// Lifts the 48 KB limit on a kernel's dynamic shared memory.
template <class Kernel>
void allow_shared_memory(Kernel kernel) {
  int most_bytes = 0;
  check(cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_bytes));
}

}  // namespace fpmkit
