#include "app/pipeline/batch/device_pool.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {
namespace {

/// So many leave enough for large parties, while the others are read, focused and written.
constexpr int most_gpu_jobs = 64;
/// One for each of reading, solving and writing. On the CPU, all three take the same cores.
constexpr int least_gpu_jobs = 3, least_cpu_jobs = 2;
/// What `partition` sets aside of any job's budgets, with some to spare.
constexpr double host_bytes_per_job = 400e6, host_bytes_per_frame_pixel = 24, gpu_bytes_per_job = 1e9;
/// Of a usual tile and result. A stack that outgrows its share because they are not is tried again alone.
constexpr int tile_side = 128, tile_stride = 96, usual_upsample = 4;
constexpr double bytes_per_frame_pixel = 12, bytes_per_result_pixel = 12;

}  // namespace

DevicePool::Lease::Lease(DevicePool& pool, int sharers, bool crowded, std::unique_ptr<Backend> idle)
    : pool_(pool), sharers_(sharers), crowded_(crowded), backend_(std::move(idle)) {}

DevicePool::Lease::~Lease() {
  const std::scoped_lock lock(pool_.mutex_);
  if (backend_) pool_.idle_.push_back(std::move(backend_));
  pool_.share_in_use_ -= 1.0 / sharers_;
  --pool_.leases_;
  pool_.returned_.notify_all();
}

Backend& DevicePool::Lease::backend() {
  if (!backend_) backend_ = pool_.settings_.make_backend(pool_.settings_.processing.options);
  // Stacks that come in such numbers are small. On the CPU each has a core to itself, and gains nothing from company.
  backend_->pool = sharers_ > least_gpu_jobs && !pool_.device_.is_host ? &pool_.solves_ : nullptr;
  return *backend_;
}

Processing DevicePool::Lease::processing() const {
  Processing processing = pool_.settings_.processing;
  processing.options.memory_bytes = pool_.host_bytes_ / sharers_;
  if (!pool_.device_.is_host)
    processing.options.gpu_memory_bytes = (pool_.device_bytes_ - pool_.aside_bytes_) / sharers_;
  return processing;
}

// In a crowd, oneTBB's workers would only spin, and contend for the driver.
void DevicePool::Lease::run(const std::function<void()>& job) const {
  crowded_ ? tbb::task_arena(1).execute(job) : job();
}

DevicePool::DevicePool(const BatchSettings& settings, const Team& team) : settings_(settings) {
  const Options& options = settings.processing.options;
  device_ = idle_.emplace_back(settings.make_backend(options))->info();
  host_bytes_ = options.memory_bytes.value_or(shared_cpu_backend().info().free_bytes) / team.host_size;
  device_bytes_ =
      device_.is_host ? host_bytes_ : options.gpu_memory_bytes.value_or(device_.free_bytes) / team.gpu_sharers;
  most_jobs_ = settings.most_jobs.value_or(device_.is_host ? device_.busy_tiles + 1 : most_gpu_jobs);
  idle_.reserve(most_jobs_);  // so that returning a lease cannot fail
}

int DevicePool::jobs_for(const Capture& capture) const {
  const Options& options = settings_.processing.options;
  const StackInfo& stack = capture.channels.front()->info();
  const Extent field = options.roi ? options.roi->extent() : stack.microscope.frame;
  const double tiles = std::max(1.0, double(field.area()) / (tile_stride * tile_stride));
  const double upsample = options.upsample.value_or(usual_upsample);
  const double bytes =
      bytes_per_result_pixel * upsample * upsample * double(field.area()) +
      bytes_per_frame_pixel * stack.frame_count() * tile_side * tile_side * std::min<double>(tiles, device_.busy_tiles);

  const double useful =
      std::max<double>(2 * device_.busy_tiles / tiles, device_.is_host ? least_cpu_jobs : least_gpu_jobs);
  const double host_need = host_bytes_per_job + host_bytes_per_frame_pixel * double(stack.microscope.frame.area());
  const double device_need = bytes + (device_.is_host ? host_need : gpu_bytes_per_job);
  const double fitting = std::min(double(device_bytes_) / device_need, double(host_bytes_) / host_need);
  return int(std::clamp<double>(settings_.most_jobs ? fitting : std::min(useful, fitting), 1, most_jobs_));
}

DevicePool::Lease DevicePool::lease(int sharers, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!returned_.wait(lock, stop, [&] { return share_in_use_ + 1.0 / sharers < 1.0001; })) throw Cancelled();
  share_in_use_ += 1.0 / sharers;
  std::unique_ptr<Backend> backend;
  if (!idle_.empty()) {
    backend = std::move(idle_.back());
    idle_.pop_back();
  }
  ++leases_;
  const int cores = std::max(tbb::this_task_arena::max_concurrency(), least_gpu_jobs);
  return {*this, sharers, !device_.is_host && leases_ > cores, std::move(backend)};
}

}  // namespace fpmkit
