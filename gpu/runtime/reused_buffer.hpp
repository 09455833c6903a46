#pragma once

#include "gpu/runtime/device_memory.hpp"

namespace fpmkit {

/// Device memory that only grows. Threads take turns to allocate, which a batch of small stacks would feel at every
/// sweep.
template <class T>
class ReusedBuffer {
 public:
  T* get() const { return buffer_.get(); }

  /// Room for so many values. The earlier ones may be lost.
  T* hold(std::size_t count) {
    if (count > capacity_) {
      buffer_.reset();
      capacity_ = 0;
      buffer_ = allocate_on_device<T>(count);
      capacity_ = count;
    }
    return get();
  }

  T* fill(const std::vector<T>& values) {
    copy_to_device(hold(values.size()), values.data(), values.size() * sizeof(T));
    return get();
  }

  T* zeroed(std::size_t count) {
    check(cudaMemsetAsync(hold(count), 0, count * sizeof(T), cudaStreamPerThread));
    return get();
  }

 private:
  DeviceBuffer<T> buffer_;
  std::size_t capacity_ = 0;
};

}  // namespace fpmkit
