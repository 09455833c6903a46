#include "gpu/lines/line_sweeper.hpp"

#include "gpu/fused/cuda_block.cuh"
#include "gpu/lines/line_block.hpp"
#include "gpu/runtime/grid_constant.cuh"
#include "gpu/runtime/reused_buffer.hpp"

namespace fpmkit {
namespace {

/// Tasks are short, and mostly wait for memory, so several blocks must share a multiprocessor.
constexpr int blocks_per_multiprocessor = 3;

/// `counts` starts zeroed: the tasks taken, and then those done of each active tile.
__global__ void __launch_bounds__(LineLayout::threads, blocks_per_multiprocessor)
    sweep_by_lines(const FPMKIT_GRID_CONSTANT BatchView batch, const FPMKIT_GRID_CONSTANT LineTasks tasks,
                   const FPMKIT_GRID_CONSTANT LineBuffers buffers, const Complex* roots, int* counts) {
  __shared__ LineLayout::Shared shared;
  __shared__ LineTasks::Task task;
  __shared__ bool taken;
  CudaBlock block;
  LineBlock<CudaBlock>::fetch_twiddles(block, shared, roots);
  while (true) {
    if (threadIdx.x == 0) {
      const int number = atomicAdd(counts, 1);
      taken = number < tasks.count();
      if (taken) task = tasks[number];
    }
    block.sync();
    if (!taken) return;
    LineBlock<CudaBlock>(block, shared, batch, tasks, buffers, task).run([&] {
      CudaBlock::wait_for_count(counts + 1 + task.tile, task.after);
    });
    CudaBlock::count_when_written(counts + 1 + task.tile);
  }
}

void join_fits(const BatchView& batch, const LineTasks& tasks, const LineBuffers& buffers) {
  launch_for_each({1, tasks.tiles, tasks.steps},
                  [=] __device__(int, int tile, int step) { buffers.join_fits(batch, tasks, step, tile); });
}

class LineSweeper final : public Sweeper {
 public:
  explicit LineSweeper(const GpuLimits& limits)
      : most_blocks_(blocks_per_multiprocessor * limits.multiprocessors),
        roots_(to_device(roots_of_unity(LineLayout::side))) {}

  std::string name() const override { return "fused by lines"; }
  Index pixel_at(int place) const override { return LineLayout::pixel_at(place); }

  void sweep(const BatchView& batch, std::span<const StepRange> rounds) override {
    const LineTasks tasks(batch, passes_.fill(pass_of_each_step(batch, rounds)));
    int widest = 1;
    for (const StepRange round : rounds) widest = larger(widest, round.count);
    const std::size_t updates = std::size_t(tasks.tiles) * tasks.steps;
    const LineBuffers buffers{
        planes_.hold(batch.shape.grid_area() * tasks.tiles * widest),
        fit_parts_.hold(updates * LineBuffers::fit_count(tasks)),
        rim_fit_parts_.hold(batch.rim_fits != nullptr ? updates * LineBuffers::rim_fit_count(tasks) : 0)};
    // Enough for a usual pass. More would only wait, where other jobs could work.
    const int passes = serial_steps(batch, rounds) + int(rounds.size());
    sweep_by_lines<<<smaller(tasks.count() / passes, most_blocks_), LineLayout::threads>>>(
        batch, tasks, buffers, roots_.get(), counts_.zeroed(1 + tasks.tiles));
    check(cudaGetLastError());
    join_fits(batch, tasks, buffers);
  }

 private:
  int most_blocks_;
  DeviceBuffer<Complex> roots_;
  ReusedBuffer<StepRange> passes_;
  ReusedBuffer<Complex> planes_;
  ReusedBuffer<Fit> fit_parts_;
  ReusedBuffer<RimFit> rim_fit_parts_;
  ReusedBuffer<int> counts_;
};

}  // namespace

std::unique_ptr<Sweeper> make_line_sweeper(const TileShape& shape, const GpuLimits& limits) {
  if (shape.binning > 1 || shape.side != LineLayout::side) return nullptr;
  return std::make_unique<LineSweeper>(limits);
}

}  // namespace fpmkit
