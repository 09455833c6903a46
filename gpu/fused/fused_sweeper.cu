#include "gpu/fused/fused_sweeper.hpp"

#include <atomic>

#include "gpu/fused/block_sweep.hpp"
#include "gpu/fused/choose_layout.hpp"
#include "gpu/fused/cuda_block.cuh"
#include "gpu/fused/task_list.hpp"
#include "gpu/runtime/block_limits.hpp"
#include "gpu/runtime/grid_constant.cuh"
#include "gpu/runtime/reused_buffer.hpp"

namespace fpmkit {
namespace {

/// A TaskList on the device.
struct Tasks {
  const Task* all;
  const int* starts;
  int* steps_done;  ///< of each active tile; starts zeroed
};

/// All blocks are resident at once, so one may wait for another.
template <class Layout>
__global__ void __launch_bounds__(Layout::threads, resident_blocks(Layout::threads))
    fused_sweep(const FPMKIT_GRID_CONSTANT BatchView batch, const typename Layout::Twiddles* twiddles,
                RimFit* warp_rim_fits, Fit* warp_fits, const Tasks tasks) {
  extern __shared__ int4 shared[];
  const int number = int(blockIdx.x);
  CudaBlock block;
  const BlockMemory<Layout> memory{reinterpret_cast<typename Layout::Chunk*>(shared), twiddles,
                                   &warp_rim_fits[number * Layout::warps], &warp_fits[number * Layout::warps]};
  for (int i = tasks.starts[number]; i < tasks.starts[number + 1]; ++i) {
    const Task task = tasks.all[i];
    const BlockSweep<Layout, CudaBlock> sweep(block, batch, memory, batch.active[task.tile]);
    if (task.after > 0) CudaBlock::wait_in_each_warp(&tasks.steps_done[task.tile], task.after);
    if (sweep.prefetches() && i + 1 < tasks.starts[number + 1]) {
      const Task next = tasks.all[i + 1];
      BlockSweep<Layout, CudaBlock>(block, batch, memory, batch.active[next.tile]).prefetch_step(next.steps.first);
    }
    sweep.run(task.steps.first, task.steps.end());
    CudaBlock::count_when_written(&tasks.steps_done[tasks.all[i].tile], tasks.all[i].steps.count);
  }
}

/// Rounds spread a few tiles over all multiprocessors, many of which then only wait. Other jobs could use those, and
/// two such kernels, each partly resident, could wait for ever. So only a lone sweeper makes rounds.
std::atomic<int> live_sweepers = 0;

template <class Layout>
class FusedSweeper final : public Sweeper {
 public:
  FusedSweeper(const TileShape& shape, const GpuLimits& limits, cudaStream_t stream)
      : stream_(stream),
        shared_bytes_(sweep_shared_bytes<Layout>(shape)),
        twiddles_(to_device(std::vector{Layout::twiddles()})) {
    allow_shared_memory(fused_sweep<Layout>);
    int per_multiprocessor = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, fused_sweep<Layout>, Layout::threads,
                                                        shared_bytes_));
    most_blocks_ = per_multiprocessor * limits.multiprocessors;
    warp_fits_ = allocate_on_device<Fit>(std::size_t(most_blocks_) * Layout::warps);
    warp_rim_fits_ = allocate_on_device<RimFit>(std::size_t(most_blocks_) * Layout::warps);
    ++live_sweepers;
  }
  ~FusedSweeper() override { --live_sweepers; }

  std::string name() const override { return "fused in " + std::to_string(shared_bytes_ / 1024) + " KB"; }
  int strip(int) const override { return Layout::strip; }
  Index overhang() const override { return {ReachedRuns<Layout>::run_rows - 1, 0}; }
  Index pixel_at(int place) const override { return Layout::pixel_at(place); }

  void sweep(const BatchView& batch, std::span<const StepRange> rounds) override {
    if (live_sweepers > 1) rounds = {};
    share_out(batch, rounds);
    const Tasks tasks{all_tasks_.get(), starts_.get(), steps_done_.get()};
    check(cudaMemsetAsync(tasks.steps_done, 0, batch.active_count * sizeof(int), stream_));
    cudaLaunchAttribute together{.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}};
    const cudaLaunchConfig_t launch{.gridDim = unsigned(blocks_),
                                    .blockDim = Layout::threads,
                                    .dynamicSmemBytes = std::size_t(shared_bytes_),
                                    .stream = stream_,
                                    .attrs = &together,
                                    .numAttrs = 1};
    check(cudaLaunchKernelEx(&launch, fused_sweep<Layout>, batch, twiddles_.get(), warp_rim_fits_.get(),
                             warp_fits_.get(), tasks));
  }

 private:
  /// Most sweeps are like the one before, and keep its tasks.
  void share_out(const BatchView& batch, std::span<const StepRange> rounds) {
    std::vector<int> sweep{batch.active_count, batch.steps};
    for (const StepRange round : rounds) sweep.push_back(round.first);
    if (sweep == shared_out_) return;
    const TaskList list = list_tasks(batch.active_count, batch.steps, rounds, most_blocks_);
    all_tasks_.fill(list.tasks);
    starts_.fill(list.starts);
    steps_done_.hold(batch.active_count);
    if (stream_ != cudaStreamPerThread) finish_stream();
    blocks_ = int(list.starts.size()) - 1;
    shared_out_ = std::move(sweep);
  }

  cudaStream_t stream_;
  int shared_bytes_, most_blocks_ = 0, blocks_ = 0;
  std::vector<int> shared_out_;
  DeviceBuffer<typename Layout::Twiddles> twiddles_;
  DeviceBuffer<RimFit> warp_rim_fits_;
  DeviceBuffer<Fit> warp_fits_;
  ReusedBuffer<Task> all_tasks_;
  ReusedBuffer<int> starts_, steps_done_;
};

}  // namespace

int largest_fused_tile(const GpuLimits& limits) {
  return block_fits(SplitLayout::threads, SplitLayout::exchange_bytes, limits) ? SplitLayout::side : SmallLayout::side;
}

std::unique_ptr<Sweeper> make_fused_sweeper(const TileShape& shape, const GpuLimits& limits, cudaStream_t stream) {
  std::unique_ptr<Sweeper> sweeper;
  visit_fused_layout(shape, limits, [&]<class Layout>(Layout) {
    sweeper = std::make_unique<FusedSweeper<Layout>>(shape, limits, stream);
  });
  return sweeper;
}

}  // namespace fpmkit
