#include "benchmarks/verbs/floor.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <cstring>

#include "benchmarks/model/device_description.hpp"
#include "benchmarks/table.hpp"
#include "reconstruction/cpu/kernels.hpp"
#include "reconstruction/solve/schedule.hpp"

#ifdef __x86_64__
#define FPMKIT_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define FPMKIT_EACH_VECTOR_WIDTH
#endif

namespace fpmkit {
namespace {

/// Independent sums, enough to hide the latency and few enough for 16 registers.
constexpr int sums = 12, rounds = 1 << 22;

template <int Bytes>
FPMKIT_INLINE float multiply_add(float weight) {
  typedef float Vector __attribute__((vector_size(Bytes)));  // GCC drops the attribute from a template's `using`
  Vector values[sums];
  for (int i = 0; i < sums; ++i) values[i] = Vector{} + float(i);
  for (int round = 0; round < rounds; ++round) {
    FPMKIT_UNROLL
    for (Vector& value : values) value = value * weight + weight;
  }
  for (int i = 1; i < sums; ++i) values[0] += values[i];
  return values[0][0];
}

FPMKIT_EACH_VECTOR_WIDTH float multiply_add_lanes(int lanes, float weight) {
  return lanes == 16 ? multiply_add<64>(weight) : lanes == 8 ? multiply_add<32>(weight) : multiply_add<16>(weight);
}

double cpu_operations_per_s() {
  const int threads = tbb::this_task_arena::max_concurrency(), lanes = usable_cpu_kernels().front()->lanes;
  std::vector<float> weights(threads, 0.25f);
  const auto work = [&](int i) { weights[i] = std::min(0.5f, multiply_add_lanes(lanes, weights[i])); };
  return 2.0 * lanes * sums * rounds * threads / median_seconds(9, [&] { tbb::parallel_for(0, threads, work); });
}

double copied_bytes_per_s() {
  constexpr std::size_t piece = 1 << 24, bytes = 32 * piece;
  std::vector<std::byte> from(bytes), to(bytes);
  const auto copy = [&](std::size_t at) { std::memcpy(&to[at], &from[at], piece); };
  return bytes / median_seconds(3, [&] { tbb::parallel_for(0uz, bytes, piece, copy); });
}

double update_operations(const TileShape& shape) {
  const double lines = shape.side + 2 * shape.pupil_radius;
  return 2 * lines * 5 * shape.side * std::log2(shape.side);
}

}  // namespace

Rates measure_rates([[maybe_unused]] bool on_gpu) {
#ifdef FPMKIT_HAS_CUDA
  if (on_gpu) {
    const DeviceDescription gpu = measure_device();
    return {copied_bytes_per_s(), 2 * 32 * gpu.issue_per_cycle * gpu.schedulers * gpu.multiprocessors * gpu.clock_hz};
  }
#endif
  return {copied_bytes_per_s(), cpu_operations_per_s()};
}

double solve_operations(const StackInfo& stack, const Report& report) {
  const Plan plan = make_plan(stack, report.settings);
  double updates = 0;
  for (const TileResult& tile : report.tiles)
    updates += double(tile.sweeps) * plan.shape.exposures + settling::sweeps(plan) * plan.inner_steps;
  return updates * update_operations(plan.shape);
}

Work least_calibration(const StackInfo& stack) {
  const Plan plan = make_plan(stack, {});
  const double frames = stack.frame_count();
  return {frames * double(plan.grid.measured.area() * pixel_bytes(stack.pixel_type)),
          frames * update_operations(plan.shape)};
}

}  // namespace fpmkit
