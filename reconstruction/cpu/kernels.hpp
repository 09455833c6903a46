#pragma once

#include <vector>

#include "reconstruction/fft/line_plan.hpp"
#include "reconstruction/operators/filter.hpp"
#include "reconstruction/stages/device.hpp"

namespace fpmkit {

/// Up to `lanes` lines that are transformed side by side.
struct LineBundle {
  Complex* first = nullptr;
  int lines = 0;
  std::size_t line_stride = 0, value_stride = 0;
};

/// The CPU's inner loops, compiled once for each instruction set. Scratch memory is aligned to 64 bytes.
struct CpuKernels {
  const char* name;
  int lanes;
  /// The order in which `sweep_tile` reads a frame's codes.
  Index (*pixel_at)(int side, int place);
  /// Steps of one tile's sweep, for unbinned sides of 64, 128 and 256. The scratch holds side * (side + lanes) values.
  void (*sweep_tile)(const BatchView& batch, int tile, StepRange steps, const Complex* roots, void* scratch);
  /// The same for the steps of one shared frame. The scratch holds side * side more values for each.
  void (*sweep_shared)(const BatchView& batch, int tile, StepRange steps, const Complex* roots, void* scratch);
  /// The scratch holds 2 * length * lanes values.
  void (*transform_lines)(const LineBundle& bundle, const LinePlan& plan, const Complex* roots, Direction direction,
                          void* scratch);
  /// One image.
  void (*convolve)(const Filter& filter, const Convolution& job);
};

// clang-format off
inline namespace portable { extern const CpuKernels portable_kernels; }
inline namespace avx2 { extern const CpuKernels avx2_kernels; }
inline namespace avx512 { extern const CpuKernels avx512_kernels; }
// clang-format on

/// The sets that this processor can run, widest first.
std::vector<const CpuKernels*> usable_cpu_kernels();

}  // namespace fpmkit
