#include "gpu/cuda_backend.hpp"

#include "gpu/convolution/convolve.hpp"
#include "gpu/fft/cufft_transform.hpp"
#include "gpu/fft/line_transform.hpp"
#include "gpu/fft/square_transform.hpp"
#include "gpu/fused/fused_sweeper.hpp"
#include "gpu/lines/line_sweeper.hpp"
#include "gpu/runtime/device_memory.hpp"
#include "gpu/runtime/loops.cuh"
#include "gpu/runtime/uploader.hpp"
#include "reconstruction/stages/device_backend.hpp"
#include "reconstruction/stages/staged_sweeper.hpp"

namespace fpmkit {

/// Runs the stages on a GPU. reconstruction/stages/device.hpp describes the members.
class CudaDevice {
 public:
  template <class T>
  using Buffer = DeviceBuffer<T>;

  static constexpr std::size_t pixels_per_pass = gpu_pixels_per_pass;

  explicit CudaDevice(const Options& options) : limits_(open_gpu(options.shared_memory_kb)) {}
  ~CudaDevice() { release_freed_memory(); }

  DeviceInfo info() const {
    return {.name = limits_.name,
            .free_bytes = free_device_bytes(),
            .busy_tiles = limits_.multiprocessors,
            .largest_tile = largest_fused_tile(limits_),
            .is_host = false};
  }

  template <class T>
  static Buffer<T> allocate(std::size_t count) {
    return allocate_on_device<T>(count);
  }
  static void copy_in(void* to, const void* from, std::size_t bytes) { copy_to_device(to, from, bytes); }
  static void copy_out(void* to, const void* from, std::size_t bytes) { copy_to_host(to, from, bytes); }
  static void copy_within(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice));
  }
  static void zero(void* to, std::size_t bytes) { check(cudaMemsetAsync(to, 0, bytes)); }
  static void finish() { finish_stream(); }

  void fill(void* to, int pieces, std::size_t bytes, const std::function<void(int, std::span<std::byte>)>& read) {
    uploader_.fill(to, pieces, bytes, read);
  }

  template <class Body>
  static void for_each(Grid grid, const Body& body) {
    launch_for_each(grid, body);
  }

  template <class Total, class Body>
  static void reduce(Grid grid, Total* totals, const Body& body) {
    launch_reduce(grid, totals, body);
  }

  /// Our own kernels take all of a tile's transforms, so that the usual job never waits for cuFFT to load.
  void transform(Complex* images, Extent extent, int count, Direction direction) {
    if (squares_(images, extent, count, direction)) return;
    if (lines_fit(extent, limits_.shared_bytes)) {
      transform_by_lines(images, extent, count, direction, limits_.shared_bytes);
    } else {
      cufft_(images, extent, count, direction);
    }
  }

  void convolve(const Filter& filter, const Convolution& job) const {
    convolve_on_gpu(filter, job, limits_.multiprocessors);
  }

  std::unique_ptr<Sweeper> make_sweeper(const TileShape& shape, const Options& options) {
    using Staged = StagedSweeper<CudaDevice>;
    if (options.kernel == KernelChoice::staged) {
      return std::make_unique<Staged>(*this, shape, "staged through cuFFT", std::ref(cufft_));
    }
    if (auto fused = make_fused_sweeper(shape, limits_)) return fused;
    if (auto by_lines = make_line_sweeper(shape, limits_)) return by_lines;
    return std::make_unique<Staged>(*this, shape, "staged", std::bind_front(&CudaDevice::transform, this));
  }

 private:
  GpuLimits limits_;
  Uploader uploader_;
  SquareTransform squares_{limits_};
  CufftTransform cufft_;
};

std::unique_ptr<Backend> make_cuda_backend(const Options& options) {
  return std::make_unique<DeviceBackend<CudaDevice>>(options);
}

}  // namespace fpmkit
