// Compiled once for each instruction set. Call nothing here that may be emitted out of line and shared with other
// files.
#include "reconstruction/cpu/simd_convolution.hpp"
#include "reconstruction/cpu/simd_lines.hpp"
#include "reconstruction/cpu/simd_sweep.hpp"

namespace fpmkit {
inline namespace FPMKIT_INSTRUCTION_SET {
namespace {

Index pixel_at(int side, int place) {
  if (side == 64) return SimdSweep<64>::pixel_at(place);
  return side == 128 ? SimdSweep<128>::pixel_at(place) : SimdSweep<256>::pixel_at(place);
}

void sweep_tile(const BatchView& batch, int tile, StepRange steps, const Complex* roots, void* scratch) {
  if (batch.shape.side == 64) SimdSweep<64>(roots, scratch).run(batch, tile, steps);
  if (batch.shape.side == 128) SimdSweep<128>(roots, scratch).run(batch, tile, steps);
  if (batch.shape.side == 256) SimdSweep<256>(roots, scratch).run(batch, tile, steps);
}

void sweep_shared(const BatchView& batch, int tile, StepRange steps, const Complex* roots, void* scratch) {
  if (batch.shape.side == 64) SimdSweep<64>(roots, scratch).run_shared(batch, tile, steps);
  if (batch.shape.side == 128) SimdSweep<128>(roots, scratch).run_shared(batch, tile, steps);
  if (batch.shape.side == 256) SimdSweep<256>(roots, scratch).run_shared(batch, tile, steps);
}

void transform_lines(const LineBundle& bundle, const LinePlan& plan, const Complex* roots, Direction direction,
                     void* scratch) {
  const auto transform = direction == Direction::forward ? transform_bundle<-1> : transform_bundle<1>;
  transform(bundle, plan, roots, static_cast<ComplexLanes*>(scratch));
}

void convolve(const Filter& filter, const Convolution& job) { run_for_shape<SimdConvolution>(filter, job); }

constexpr CpuKernels named(const char* name) {
  return {name, lane_count, pixel_at, sweep_tile, sweep_shared, transform_lines, convolve};
}

}  // namespace

#if defined(__AVX512F__)
constexpr CpuKernels avx512_kernels = named("AVX-512");
#elif defined(__AVX2__)
constexpr CpuKernels avx2_kernels = named("AVX2");
#else
constexpr CpuKernels portable_kernels = named("portable SIMD");
#endif

}  // namespace FPMKIT_INSTRUCTION_SET
}  // namespace fpmkit
