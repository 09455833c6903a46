#include "gpu/cuda_backend.hpp"

#include <gmock/gmock.h>

#include "tests/gpu/on_gpu.hpp"
#include "tests/gpu/separable_image.hpp"
#include "tests/support/small_stack.hpp"
#include "tests/support/transform_check.hpp"

namespace fpmkit {
namespace {

/// The tolerance that docs/method.md states.
constexpr double agreement = 1e-3;

/// `method` is left unchecked if empty, since what is chosen depends on the card.
void expect_agrees_with_cpu(const FrameSource& frames, const Options& options, const std::string& method) {
  SCOPED_TRACE(method);
  const auto backend = make_cuda_backend(options);
  const MemoryResult result = solve(frames, options, *backend), again = solve(frames, options, *backend);
  EXPECT_THAT(result.report.device, testing::EndsWith(method));
  EXPECT_TRUE(result.amplitude.pixels == again.amplitude.pixels && result.phase.pixels == again.phase.pixels);
  const double difference = relative_difference(solve(frames, result.report.settings), result);
  EXPECT_LT(difference, agreement);
  testing::Test::RecordProperty(result.report.device, testing::PrintToString(difference));
}

TEST_F(OnGpu, TransformsMatchTheDefinition) {
  expect_transforms_match_definition(*gpu, {{512, 20}, {3, 3000}, {3200, 4}});  // the last goes to cuFFT
}

TEST_F(OnGpu, SquareTransformsMatchTheDefinition) {
  for (int side = 64; side <= 4096; side *= 2) {
    for (const Direction direction : {Direction::forward, Direction::inverse}) {
      const SeparableImage oracle(side, direction, side);
      Image<Complex> image = oracle.input();
      gpu->transform(image, direction);
      EXPECT_LT(oracle.relative_error(image), 1e-6) << side;
    }
  }
}

TEST_F(OnGpu, EveryKernelAgreesWithTheCpuAndRepeatsToTheBit) {
  const SmallStack stack(small_scene({240, 121}));  // too long for a single tile of 256
  expect_agrees_with_cpu(stack.frames, {.iterations = 6}, "");
  expect_agrees_with_cpu(stack.frames, {.iterations = 6, .shared_memory_kb = 99}, "fused in 64 KB");
  expect_agrees_with_cpu(stack.frames, {.iterations = 6, .shared_memory_kb = 64}, "fused in 64 KB");
  expect_agrees_with_cpu(stack.frames, {.iterations = 6, .shared_memory_kb = 48}, "fused in 32 KB");
  expect_agrees_with_cpu(stack.frames, {.iterations = 6, .kernel = KernelChoice::staged}, "cuFFT");
  expect_agrees_with_cpu(stack.frames, {.iterations = 6, .tile = 256}, "by lines");
  expect_agrees_with_cpu(stack.simulation, {.iterations = 6, .roi = Region{9, 20, 40, 33}, .update = UpdateRule::epry},
                         "");
}

TEST_F(OnGpu, AnyPupilRadiusAgreesWithTheCpu) {
  for (const double magnification : {2.0, 2.6, 3.4, 10.0}) {
    SimulationSettings settings = small_scene({70, 90});
    settings.optics.magnification = magnification;
    expect_agrees_with_cpu(SmallStack(settings).frames, {.iterations = 4}, magnification == 2 ? "staged" : "");
  }
}

TEST_F(OnGpu, RoundsSharedFramesAndMasksAgreeWithTheCpu) {
  SimulationSettings settings = small_scene({240, 100});
  settings.board.leds_per_side = 13;
  MemoryStack frames = MemoryStack::copy_of(Simulation(settings, *gpu));
  for (const int cap_kb : {227, 64, 48})
    expect_agrees_with_cpu(frames, {.iterations = 4, .shared_memory_kb = cap_kb}, "KB");
  expect_agrees_with_cpu(frames, {.iterations = 4, .tile = 256}, "by lines");
  frames.set_mask({0b1001});
  expect_agrees_with_cpu(frames, {.iterations = 4}, "KB");
  settings.board.multiplex = 3;
  const MemoryStack shared = MemoryStack::copy_of(Simulation(settings, *gpu));
  expect_agrees_with_cpu(shared, {.iterations = 4}, "KB");
  expect_agrees_with_cpu(shared, {.iterations = 4, .tile = 256}, "by lines");
}

TEST_F(OnGpu, TilesSplitBetweenBlocksAgreeWithTheCpu) {
  SimulationSettings settings = small_scene({1250, 1150});
  settings.board.leds_per_side = 3;
  const MemoryStack frames = MemoryStack::copy_of(Simulation(settings, *gpu));
  for (const int cap_kb : {227, 64, 48})
    expect_agrees_with_cpu(frames, {.iterations = 2, .shared_memory_kb = cap_kb}, "KB");
  expect_agrees_with_cpu(frames, {.iterations = 2, .tile = 256}, "by lines");
}

TEST_F(OnGpu, SimulatesWhatTheCpuDoes) {
  SimulationSettings settings = small_scene();
  settings.camera.noise = false;
  MemoryStack expected = SmallStack(settings).frames, frames = MemoryStack::copy_of(Simulation(settings, *gpu));
  for (int i = 0; i < frames.info().frame_count(); ++i) {
    EXPECT_THAT(frames.frame(i).pixels, testing::Pointwise(testing::FloatNear(1), expected.frame(i).pixels));
  }
}

}  // namespace
}  // namespace fpmkit
