#include "gpu/runtime/device_memory.hpp"

#include <tbb/concurrent_queue.h>

#include <cstdint>
#include <cstring>

namespace fpmkit {
namespace {

constexpr std::size_t most_staged_bytes = 1 << 21;

cudaMemPool_t default_pool() {
  cudaMemPool_t pool = nullptr;
  check(cudaDeviceGetDefaultMemPool(&pool, 0));
  return pool;
}

}  // namespace

void* allocate_device_bytes(std::size_t bytes) {
  void* memory = nullptr;
  if (bytes > 0) check(cudaMallocAsync(&memory, bytes, cudaStreamPerThread));
  return memory;
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cudaStreamPerThread));
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  // Copies into pageable memory take turns in the driver, even while they wait for their streams. So the small ones of
  // each sweep go through pinned buffers, which are kept for good, and the others wait beforehand.
  static tbb::concurrent_queue<void*> idle;
  const bool is_staged = bytes > 0 && bytes <= most_staged_bytes;
  if (!is_staged) finish_stream();
  if (bytes == 0) return;
  void* target = to;
  if (is_staged && !idle.try_pop(target)) check(cudaMallocHost(&target, most_staged_bytes));
  check(cudaMemcpyAsync(target, from, bytes, cudaMemcpyDeviceToHost, cudaStreamPerThread));
  finish_stream();
  if (!is_staged) return;
  std::memcpy(to, target, bytes);
  idle.push(target);
}

void finish_stream() { check(cudaStreamSynchronize(cudaStreamPerThread)); }

void keep_freed_memory() {
  std::uint64_t threshold = UINT64_MAX;
  check(cudaMemPoolSetAttribute(default_pool(), cudaMemPoolAttrReleaseThreshold, &threshold));
}

void release_freed_memory() noexcept {
  cudaMemPool_t pool = nullptr;
  cudaStreamSynchronize(cudaStreamPerThread);
  if (cudaDeviceGetDefaultMemPool(&pool, 0) == cudaSuccess) cudaMemPoolTrimTo(pool, 0);
}

std::size_t free_device_bytes() {
  std::size_t free = 0, total = 0;
  std::uint64_t reserved = 0, used = 0;
  check(cudaMemGetInfo(&free, &total));
  check(cudaMemPoolGetAttribute(default_pool(), cudaMemPoolAttrReservedMemCurrent, &reserved));
  check(cudaMemPoolGetAttribute(default_pool(), cudaMemPoolAttrUsedMemCurrent, &used));
  return free + reserved - used;
}

}  // namespace fpmkit
