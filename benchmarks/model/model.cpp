#include <fmt/format.h>

#include "benchmarks/kernels/confinement.hpp"
#include "benchmarks/kernels/timing.hpp"
#include "benchmarks/model/block_costs.hpp"
#include "benchmarks/model/convolution_cost.hpp"
#include "benchmarks/suites.hpp"
#include "datasets/settings.hpp"
#include "gpu/fused/fused_sweeper.hpp"

namespace fpmkit {
namespace {

constexpr int jetson_shared_kb = 48;

Plan reference_plan(const GpuLimits& limits) {
  return make_plan({.microscope = stated_microscope(reference_job())}, {}, largest_fused_tile(limits));
}

void print_device(const DeviceDescription& device) {
  print_figure("multiprocessors", device.multiprocessors, "");
  print_figure("clock", device.clock_hz * 1e-9, "GHz");
  print_figure("instructions of one scheduler in a cycle", device.issue_per_cycle, "");
  print_figure("DRAM bandwidth", device.dram_bytes_per_s * 1e-12, "TB/s");
  print_figure("L2 bandwidth", device.l2_bytes_per_s * 1e-12, "TB/s");
  print_figure("one multiprocessor's port to L2", device.port_bytes_per_s * 1e-9, "GB/s");
  print_figure("DRAM latency", device.dram_latency_s * 1e9, "ns");
  print_figure("L2 latency", device.l2_latency_s * 1e9, "ns");
}

void print_bottleneck(const Prediction& prediction) {
  print_figure(fmt::format("  bottleneck: {}, busy for", prediction.bottleneck), 100 * prediction.busy_share, "%");
}

void compare(const std::string& name, const KernelCost& cost, const DeviceDescription& device, double measured_s) {
  const Prediction prediction = predict(cost, device);
  print_figure(name + ": measured", measured_s * 1e3, "ms");
  print_figure("  predicted", prediction.seconds * 1e3, "ms");
  print_figure("  error", 100 * std::abs(prediction.seconds / measured_s - 1), "%", Target{Target::at_most, 10});
  print_bottleneck(prediction);
}

template <int Side>
void compare_convolution(const DeviceDescription& device) {
  const Extent frame{2160, 3840};
  constexpr int frames = 64;
  compare(fmt::format("{0} x {0} convolution of {1} 4K frames", Side, frames), convolution_cost<Side>(frame, frames),
          device, convolution_seconds(Side, frame, frames));
}

/// Returns the measured time.
double compare_sweep(const GpuLimits& limits, const DeviceDescription& device,
                     cudaStream_t stream = cudaStreamPerThread, const Timer& timer = gpu_seconds) {
  const Plan plan = reference_plan(limits);
  const auto sweeper = make_fused_sweeper(plan.shape, limits, stream);
  const double seconds = sweep_seconds(plan, *sweeper, timer);
  compare(fmt::format("sweep of {} tiles of {}, {}", plan.grid.count(), plan.shape.side, sweeper->name()),
          sweep_cost(plan, limits), device, seconds);
  return seconds;
}

}  // namespace

void benchmark_model() {
  const DeviceDescription device = measure_device();
  print_heading("The model's description of " + device.name);
  print_device(device);

  print_heading("Predicted and measured times");
  compare_convolution<7>(device);
  compare_convolution<9>(device);
  compare_convolution<11>(device);
  for (const int side : {128, 1024, 2048, 4096}) {
    const int images = batch_images(side);
    compare(fmt::format("FFT of {1} images of {0} x {0}", side, images), transform_cost(side, images, device), device,
            transform_seconds(side));
  }
  for (const int cap_kb : {227, 64, jetson_shared_kb}) compare_sweep(open_gpu(cap_kb), device);
}

void benchmark_jetson() {
  const DeviceDescription jetson = jetson_tx2();
  DeviceDescription stand_in = measure_device();
  GpuLimits limits = open_gpu(jetson_shared_kb);
  const Plan plan = reference_plan(limits);
  const double frames = plan.shape.exposures;

  print_heading(fmt::format("The {}'s path on a few multiprocessors of {}", jetson.name, stand_in.name));
  const Confinement confinement(jetson.multiprocessors);
  limits.multiprocessors = stand_in.multiprocessors = confinement.multiprocessors();
  print_figure("multiprocessors", limits.multiprocessors, "");
  const double seconds = compare_sweep(limits, stand_in, confinement.stream(),
                                       [&](const auto& work) { return confinement.seconds(work); });
  print_figure("LED updates of a 4 MP frame, measured", frames / seconds, "/s");

  print_heading(fmt::format("A projection for the {}, not a measurement", jetson.name));
  print_device(jetson);
  const Prediction projection = predict(sweep_cost(plan, limits), jetson);
  print_figure("LED updates of a 4 MP frame", frames / projection.seconds, "/s", Target{Target::at_least, 68});
  print_bottleneck(projection);
}

}  // namespace fpmkit
