#include "reconstruction/cpu/cpu_device.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "reconstruction/cpu/host_memory.hpp"
#include "reconstruction/stages/staged_sweeper.hpp"

namespace fpmkit {
namespace {

class SimdSweeper final : public Sweeper {
 public:
  SimdSweeper(const CpuKernels& kernels, int side) : kernels_(kernels), side_(side), roots_(roots_of_unity(side)) {}

  std::string name() const override { return "fused"; }
  /// Twice a vector's, so that no two threads ever touch one sample.
  Index overhang() const override { return {0, 2 * (kernels_.lanes - 1)}; }
  Index pixel_at(int place) const override { return kernels_.pixel_at(side_, place); }

  void sweep(const BatchView& batch, std::span<const StepRange> rounds) override {
    const auto sweep_tile = [&](int i) {
      run(batch, batch.active[i], {0, serial_steps(batch, rounds)});
      for (const StepRange round : rounds) {
        // Waiting for the round's last step, this thread must not take up a whole other tile.
        tbb::this_task_arena::isolate([&] {
          tbb::parallel_for(round.first, round.end(), [&](int step) { run(batch, batch.active[i], {step, 1}); });
        });
      }
    };
    tbb::parallel_for(0, batch.active_count, sweep_tile, tbb::simple_partitioner());
  }

  bool sweep_shared(const BatchView& batch, std::span<const StepRange> groups) override {
    const int widest = std::ranges::max(groups, {}, &StepRange::count).count;
    const auto sweep_tile = [&](int i) {
      const auto scratch = allocate_scratch(1 + widest);
      for (const StepRange group : groups)
        kernels_.sweep_shared(batch, batch.active[i], group, roots_.data(), scratch.get());
    };
    tbb::parallel_for(0, batch.active_count, sweep_tile, tbb::simple_partitioner());
    return true;
  }

 private:
  CpuDevice::Buffer<Complex> allocate_scratch(std::size_t fields) const {
    return CpuDevice::allocate<Complex>(side_ * (fields * side_ + kernels_.lanes));
  }

  void run(const BatchView& batch, int tile, StepRange steps) {
    CpuDevice::Buffer<Complex>& scratch = scratch_.local();
    if (!scratch) scratch = allocate_scratch(1);
    kernels_.sweep_tile(batch, tile, steps, roots_.data(), scratch.get());
  }

  const CpuKernels& kernels_;
  int side_;
  std::vector<Complex> roots_;
  tbb::enumerable_thread_specific<CpuDevice::Buffer<Complex>> scratch_;
};

}  // namespace

DeviceInfo CpuDevice::info() const {
  const int threads = tbb::this_task_arena::max_concurrency();
  return {.name = fmt::format("CPU ({} thread{}, {})", threads, threads == 1 ? "" : "s", kernels_.name),
          .free_bytes = available_memory_bytes(),
          .busy_tiles = threads};
}

void CpuDevice::zero(void* to, std::size_t bytes) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, bytes, 1 << 20), [&](const auto& range) {
    std::memset(static_cast<std::byte*>(to) + range.begin(), 0, range.size());
  });
}

void CpuDevice::fill(void* to, int pieces, std::size_t bytes,
                     const std::function<void(int, std::span<std::byte>)>& read) {
  tbb::parallel_for(0, pieces, [&](int piece) { read(piece, {static_cast<std::byte*>(to) + piece * bytes, bytes}); });
}

void CpuDevice::transform(Complex* images, Extent extent, int count, Direction direction) const {
  const auto pass = [&](int lines, std::size_t line_stride, int length, std::size_t value_stride) {
    const LinePlan plan = plan_line(length);
    const std::vector<Complex> roots = roots_of_unity(length);
    const int lanes = kernels_.lanes, bundles = divide_up(lines, lanes);
    tbb::parallel_for(tbb::blocked_range<int>(0, count * bundles, 8), [&](const tbb::blocked_range<int>& range) {
      const auto scratch = allocate<Complex>(2 * std::size_t(length) * lanes);
      for (int i = range.begin(); i < range.end(); ++i) {
        const int line = i % bundles * lanes;
        Complex* const first = images + i / bundles * extent.area() + line * line_stride;
        kernels_.transform_lines({first, smaller(lanes, lines - line), line_stride, value_stride}, plan, roots.data(),
                                 direction, scratch.get());
      }
    });
  };
  pass(extent.rows, extent.columns, extent.columns, 1);
  pass(extent.columns, 1, extent.rows, extent.columns);
}

void CpuDevice::convolve(const Filter& filter, const Convolution& job) const {
  const int strip_rows = 16 * filter.side, strips = divide_up(job.region.rows, strip_rows);
  tbb::parallel_for(0, job.count * strips, [&](int i) {
    const int top = i % strips * strip_rows;
    Convolution strip = job.part(i / strips, 1);
    strip.region.row += top;
    strip.region.rows = smaller(strip_rows, job.region.rows - top);
    strip.to += std::size_t(top) * job.region.columns;
    kernels_.convolve(filter, strip);
  });
}

std::unique_ptr<Sweeper> CpuDevice::make_sweeper(const TileShape& shape, const Options& options) {
  if (shape.binning == 1 && options.kernel != KernelChoice::staged) {
    return std::make_unique<SimdSweeper>(kernels_, shape.side);
  }
  return std::make_unique<StagedSweeper<CpuDevice>>(*this, shape, "staged",
                                                    std::bind_front(&CpuDevice::transform, this));
}

}  // namespace fpmkit
