#include <gtest/gtest.h>

#include "reconstruction/cpu/cpu_device.hpp"
#include "tests/support/sweep_case.hpp"

namespace fpmkit {
namespace {

void expect_sweeper_matches_oracle(const CpuKernels& kernels, const SweepCase& tile, KernelChoice choice) {
  SCOPED_TRACE(testing::Message() << kernels.name << ", side " << tile.shape.side << ", radius "
                                  << tile.shape.pupil_radius);
  CpuDevice device(kernels);
  const auto sweeper = device.make_sweeper(tile.shape, {.kernel = choice});
  expect_matches_oracle(tile, sweeper->strip(tile.shape.spectrum_side),
                        std::bind_front(&Sweeper::pixel_at, sweeper.get()),
                        [&](const BatchView& batch) { sweeper->sweep(batch); });
}

TEST(CpuSweep, MatchesTheOracleOnEveryInstructionSet) {
  const std::pair<int, float> shapes[] = {{64, 2.3f},   {64, 17.f},   {64, 30.7f},
                                          {128, 39.1f}, {128, 61.5f}, {256, 20.6f}};
  unsigned seed = 0;
  for (const CpuKernels* kernels : usable_cpu_kernels()) {
    for (const auto& [side, radius] : shapes) {
      expect_sweeper_matches_oracle(*kernels, random_sweep_case(side, 1, radius, ++seed), KernelChoice::automatic);
    }
  }
}

TEST(StagedSweep, MatchesTheOracleWithAndWithoutBinning) {
  for (const int binning : {1, 2, 3}) {
    const SweepCase tile = random_sweep_case(32 * binning, binning, 14.2f * float(binning), binning);
    expect_sweeper_matches_oracle(*usable_cpu_kernels().front(), tile, KernelChoice::staged);
  }
}

}  // namespace
}  // namespace fpmkit
