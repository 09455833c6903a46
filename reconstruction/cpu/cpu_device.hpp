#pragma once

#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

#include <cstring>
#include <functional>
#include <memory>
#include <new>

#include "reconstruction/backend.hpp"
#include "reconstruction/cpu/kernels.hpp"

namespace fpmkit {

/// Runs the stages on all cores. stages/device.hpp describes the members.
class CpuDevice {
  static constexpr std::align_val_t cache_line{64};
  struct Release {
    void operator()(void* memory) const { ::operator delete(memory, cache_line); }
  };

 public:
  template <class T>
  using Buffer = std::unique_ptr<T, Release>;

  static constexpr std::size_t pixels_per_pass = 1 << 21;

  explicit CpuDevice(const CpuKernels& kernels) : kernels_(kernels) {}

  DeviceInfo info() const;

  template <class T>
  static Buffer<T> allocate(std::size_t count) {
    return Buffer<T>(static_cast<T*>(::operator new(count * sizeof(T), cache_line)));
  }

  static void copy_in(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  static void copy_out(void* to, const void* from, std::size_t bytes) { copy_in(to, from, bytes); }
  static void copy_within(void* to, const void* from, std::size_t bytes) { copy_in(to, from, bytes); }
  static void zero(void* to, std::size_t bytes);
  static void fill(void* to, int pieces, std::size_t bytes, const std::function<void(int, std::span<std::byte>)>& read);
  static void finish() {}

  template <class Body>
  static void for_each(Grid grid, const Body& body) {
    using Range = tbb::blocked_range2d<int>;
    const int rows_per_task = 1 + 4096 / (grid.columns + 1);
    tbb::parallel_for(Range(0, grid.groups, 1, 0, grid.rows, rows_per_task), [&](const Range& range) {
      const Body local = body;  // lets the compiler keep the captures in registers
      const int columns = grid.columns;
      for (int group = range.rows().begin(); group < range.rows().end(); ++group) {
        for (int row = range.cols().begin(); row < range.cols().end(); ++row) {
          for (int column = 0; column < columns; ++column) local(group, row, column);
        }
      }
    });
  }

  /// A group is summed by one thread, so the outcome does not depend on how many there are.
  template <class Total, class Body>
  static void reduce(Grid grid, Total* totals, const Body& body) {
    tbb::parallel_for(0, grid.groups, [&](int group) {
      Total total{};
      for (int row = 0; row < grid.rows; ++row) {
        Total row_total{};  // short sums keep their precision
        for (int column = 0; column < grid.columns; ++column) body(row_total, group, row, column);
        total.merge(row_total);
      }
      totals[group] = total;
    });
  }

  void transform(Complex* images, Extent extent, int count, Direction direction) const;
  void convolve(const Filter& filter, const Convolution& job) const;
  std::unique_ptr<Sweeper> make_sweeper(const TileShape& shape, const Options& options);

 private:
  const CpuKernels& kernels_;
};

}  // namespace fpmkit
