#include "benchmarks/verbs/floor.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <cstring>

#include "benchmarks/model/device_description.hpp"
#include "benchmarks/table.hpp"
#include "reconstruction/solve/schedule.hpp"

#ifdef __x86_64__
#define FPMKIT_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define FPMKIT_EACH_VECTOR_WIDTH
#endif

namespace fpmkit {
namespace {

constexpr int rounds = 1 << 22;
/// Enough independent sums to hide the latency, and few enough for the registers, of one vector width or another.
constexpr int few_sums = 96, many_sums = 192;

template <int Sums>
FPMKIT_INLINE float multiply_add(float weight) {
  float sums[Sums];
  for (int i = 0; i < Sums; ++i) sums[i] = float(i);
  for (int round = 0; round < rounds; ++round) {
    for (float& sum : sums) sum = sum * weight + weight;
  }
  return *std::ranges::max_element(sums);
}

FPMKIT_EACH_VECTOR_WIDTH float multiply_add_widely(int sums, float weight) {
  return sums == few_sums ? multiply_add<few_sums>(weight) : multiply_add<many_sums>(weight);
}

double cpu_operations_per_s() {
  const int threads = tbb::this_task_arena::max_concurrency();
  std::vector<float> weights(threads, 0.25f);
  const auto rate = [&](int sums) {
    const auto work = [&](int i) { weights[i] = std::min(0.5f, multiply_add_widely(sums, weights[i])); };
    return 2.0 * sums * rounds * threads / median_seconds(5, [&] { tbb::parallel_for(0, threads, work); });
  };
  return std::max(rate(few_sums), rate(many_sums));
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
