#include "gpu/runtime/uploader.hpp"

#include <tbb/concurrent_queue.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <mutex>

#include "gpu/runtime/device_memory.hpp"

namespace fpmkit {

struct PinnedRelease {
  void operator()(std::byte* memory) const { cudaFreeHost(memory); }
};

struct Staging {
  std::unique_ptr<std::byte, PinnedRelease> memory;
  std::size_t bytes = 0;
};

using IdleBuffers = tbb::concurrent_queue<Staging>;

namespace {

/// Small pieces travel together, since each transfer has a fixed cost.
constexpr std::size_t least_transfer_bytes = 1 << 19;

/// All back ends draw on the same buffers, which go with the last of them.
std::shared_ptr<IdleBuffers> shared_buffers() {
  static std::mutex mutex;
  static std::weak_ptr<IdleBuffers> in_use;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<IdleBuffers> buffers = in_use.lock();
  if (!buffers) in_use = buffers = std::make_shared<IdleBuffers>();
  return buffers;
}

}  // namespace

/// Pinning memory is slow, and unpinning it stalls the device, so buffers are kept.
struct Uploader::Pool {
  std::shared_ptr<IdleBuffers> idle = shared_buffers();

  Staging take(std::size_t bytes) {
    Staging staging;
    if (idle->try_pop(staging) && staging.bytes >= bytes) return staging;
    const std::size_t roomy_bytes = bytes + bytes / 4;  // the next band may be a row of tiles taller
    void* memory = nullptr;
    check(cudaMallocHost(&memory, roomy_bytes));
    return {{static_cast<std::byte*>(memory), {}}, roomy_bytes};
  }
};

Uploader::Uploader() : pool_(std::make_unique<Pool>()) {}
Uploader::~Uploader() = default;

void Uploader::fill(void* to, int pieces, std::size_t bytes,
                    const std::function<void(int, std::span<std::byte>)>& read) {
  finish_stream();  // other threads' streams may use the destination only once its allocation is complete
  const int together = int(1 + least_transfer_bytes / bytes);
  tbb::parallel_for(0, pieces, together, [&](int first) {
    const int count = std::min(together, pieces - first);
    Staging staging = pool_->take(together * bytes);
    for (int i = 0; i < count; ++i) read(first + i, {staging.memory.get() + i * bytes, bytes});
    copy_to_device(static_cast<std::byte*>(to) + first * bytes, staging.memory.get(), count * bytes);
    finish_stream();
    pool_->idle->push(std::move(staging));
  });
}

}  // namespace fpmkit
