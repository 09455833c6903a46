#include <gmock/gmock.h>

#include "reconstruction/cpu/cpu_backend.hpp"
#include "reconstruction/cpu/kernels.hpp"
#include "reconstruction/front_end/brackets.hpp"
#include "reconstruction/solve/solve_batch.hpp"
#include "tests/support/small_stack.hpp"

namespace fpmkit {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

double psnr_db(const SmallStack& stack, const FrameSource& frames, const Options& options = {}) {
  return stack.score(solve(frames, options)).amplitude_psnr_db;
}

TEST(Multiplexing, FourLedsToADarkFrameBeatAsManyFramesOfOne) {
  SimulationSettings settings = small_scene({32, 32}, 3);
  settings.board.leds_per_side = 13;
  const SmallStack single(settings);
  settings.board.multiplex = 4;
  const SmallStack shared(settings);
  const std::vector<Led>& leds = shared.frames.info().microscope.leds;
  ASSERT_EQ(std::ranges::max(leds, {}, &Led::group).group + 1, (169 - 9) / 4);
  Options inner_49;
  for (int led = 0; led < 169; ++led) {
    if (std::max(std::abs(led / 13 - 6), std::abs(led % 13 - 6)) > 3) inner_49.leave_out.push_back(led);
  }
  const double shared_db = psnr_db(shared, shared.frames, {.iterations = 25});
  EXPECT_GT(shared_db, 33);
  EXPECT_GT(shared_db, psnr_db(single, single.frames, inner_49) + 2);
}

TEST(Multiplexing, EachInstructionSetAgreesWithTheStagedPasses) {
  SimulationSettings settings = small_scene({32, 32}, 5);
  settings.board.multiplex = 3;
  const SmallStack stack(settings);
  for (const int tile : {64, 128, 256}) {
    Options options{.iterations = 3, .refine = false, .tile = tile, .kernel = KernelChoice::staged};
    const MemoryResult staged = solve(stack.frames, options);
    options.kernel = KernelChoice::automatic;
    for (const CpuKernels* kernels : usable_cpu_kernels())
      EXPECT_LT(relative_difference(solve(stack.frames, options, *make_cpu_backend(*kernels)), staged), 1e-4) << tile;
  }
}

TEST(Multiplexing, ProbesTheRimAsTheStagedPassesDo) {
  SimulationSettings settings = small_scene({32, 32}, 5);
  settings.board.multiplex = 12;  // so that the sharers' discs overlap
  const SmallStack stack(settings);
  const auto probe = [&](KernelChoice kernel) {
    const Plan plan = make_plan(stack.frames.info(), {.kernel = kernel});
    const auto workspace = cpu().open(plan, 1);
    const auto band = cpu().load(stack.frames, plan.region, {});
    RunningBatch batch(plan, *workspace, prepare_tiles(plan, *band, {0, 1}));
    batch.sweep({plan.shape.exposures, plan.shape.spectrum_side, true}, [](int, const TileFit&) { return Stride{}; });
    return batch.tiles->rim_fits();
  };
  const std::vector<RimFit> fused = probe(KernelChoice::automatic), staged = probe(KernelChoice::staged);
  for (std::size_t step = 0; step < fused.size(); ++step)
    EXPECT_NEAR(fused[step].row_row, staged[step].row_row, 1e-3 * staged[step].row_row) << step;
}

TEST(Multiplexing, SolvesAStackInWhichNoLedIsAlone) {
  SimulationSettings settings = small_scene({32, 32}, 4);
  settings.board.multiplex = 2;
  SmallStack stack(settings);
  // The bright field as differential phase contrast lights it: four halves, so that most LEDs are lit twice.
  const Microscope& stated = stack.frames.info().microscope;
  Microscope microscope{stated.optics, {}, stated.frame};
  std::vector<Image<float>> frames;
  for (int led = 0; led < std::ssize(stated.leds); ++led) {
    if (stated.leds[led].group < 0) continue;
    microscope.leds.push_back(stated.leds[led]);
    frames.push_back(stack.frames.frame(led));
  }
  for (int half = 0; half < 4; ++half) {
    Image<float> sum(stated.frame, 100);
    for (int led = 0; led < std::ssize(stated.leds); ++led) {
      const Point place = stated.leds[led].position_m;
      if (stated.leds[led].group >= 0 || (half % 2 == 0 ? 1 : -1) * (half < 2 ? place.row : place.column) <= 0)
        continue;
      microscope.leds.push_back({place, stated.leds[led].height_m, 1, 100 + half});
      for (std::size_t i = 0; i < sum.pixels.size(); ++i) sum.pixels[i] += stack.frames.frame(led).pixels[i] - 100;
    }
    frames.resize(microscope.leds.size(), sum);
  }
  MemoryStack coded(microscope);
  for (int i = 0; i < std::ssize(frames); ++i) coded.frame(i) = frames[i];
  const MemoryResult result = solve(coded);
  EXPECT_GT(stack.score(result).amplitude_psnr_db, 30);
  EXPECT_LT(stack.score(result).fine_phase_rms_rad, 0.1);
}

TEST(PixelMask, KeepsTheOtherColoursPixelsOutOfTheSolve) {
  SimulationSettings settings = small_scene({40, 75});
  settings.optics.magnification = 5;
  SmallStack stack(settings);
  const Options options{.tile = 64};
  const double whole_frames_db = psnr_db(stack, stack.frames, options);
  const PixelMask green{0b0110};
  for (int frame = 0; frame < stack.frames.info().frame_count(); ++frame) {
    Image<float>& image = stack.frames.frame(frame);
    for (int row = 0; row < image.extent.rows; ++row) {
      for (int column = 0; column < image.extent.columns; ++column) {
        if (!green.measures(row, column)) image(row, column) = image(row, column > 0 ? column - 1 : 1);
      }
    }
  }
  EXPECT_LT(psnr_db(stack, stack.frames, options), whole_frames_db - 6);
  stack.frames.set_mask(green);
  EXPECT_GT(psnr_db(stack, stack.frames, options), whole_frames_db - 3);
}

TEST(LeaveOut, TakesNothingFromThoseFrames) {
  SmallStack stack(small_scene({32, 32}));
  const Options options{.iterations = 3, .refine = false, .leave_out = {5, 17}};
  const MemoryResult before = solve(stack.frames, options);
  for (const int frame : options.leave_out) stack.frames.frame(frame) = stack.frames.frame(24);
  const MemoryResult after = solve(stack.frames, options);
  EXPECT_EQ(relative_difference(before, after), 0);
  EXPECT_TRUE(std::isnan(after.report.residual_per_led[17]));
  EXPECT_THAT([&] { solve(stack.frames, {.leave_out = {49}}); }, ThrowsMessage<Error>(HasSubstr("0 to 48")));
}

TEST(Brackets, KeepWhatEitherExposureAloneWouldLose) {
  SimulationSettings settings = small_scene({32, 32}, 5);
  settings.camera = {.photons = 2500, .read_noise = 6, .saturation = 4095};
  SmallStack brief(settings);
  settings.camera.photons *= 16;
  SmallStack lengthy(settings);
  const Microscope& stated = brief.frames.info().microscope;
  const int count = brief.frames.info().frame_count();

  for (const bool scan_by_scan : {false, true}) {
    Microscope microscope{stated.optics, {}, stated.frame};
    const auto led_of = [&](int frame) { return scan_by_scan ? frame % count : frame / 2; };
    for (int frame = 0; frame < 2 * count; ++frame) microscope.leds.push_back(stated.leds[led_of(frame)]);
    const auto both = std::make_shared<MemoryStack>(microscope);  // which states no clipping level
    CameraRecord camera;
    for (int frame = 0; frame < 2 * count; ++frame) {
      const bool is_long = scan_by_scan ? frame >= count : frame % 2 == 1;
      both->frame(frame) = (is_long ? lengthy : brief).frames.frame(led_of(frame));
      camera.exposures_s.push_back(is_long ? 0.16 : 0.01);
    }
    both->set_camera(camera);

    const std::shared_ptr<const FrameSource> merged = merge_brackets(both);
    ASSERT_EQ(merged->info().frame_count(), count);
    EXPECT_NEAR(read_image(*merged, 24, {3, 4, 1, 1})(0, 0), 100 + 16 * (brief.frames.frame(24)(3, 4) - 100), 8);
    EXPECT_GT(psnr_db(brief, *merged), psnr_db(brief, brief.frames) + 2);
  }
}

}  // namespace
}  // namespace fpmkit
