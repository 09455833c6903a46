#include "app/pipeline/watch/intake.hpp"

#include "app/pipeline/watch/live_reconstruction.hpp"
#include "io/pixels/derived_frames.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"
#include "tests/batch/watch_fixture.hpp"

namespace fpmkit {
namespace {

constexpr int all_frames = tiny_frame_count;

class IntakeTest : public WatchTest {
 protected:
  IntakeTest() {
    make_backend = [this](const Options&) { return std::make_unique<SpiedGpu>(gpu); };
  }

  /// Expects so many uploads before the last frame, and then so many resident frames under the usual result.
  void expect_of_pushed_frames(int uploads, int resident) {
    const auto frames = tiny_frames(1);
    save_frames("stack", 1);
    LiveReconstruction live({.setup = setup}, {.count = all_frames, .extent = tiny_extent, .saturation = 65535},
                            {options}, {}, make_backend);
    for (int frame = all_frames - 1; frame > 0; --frame) live.push(frame, std::as_bytes(std::span(frames[frame])));
    EXPECT_TRUE(eventually([&] { return gpu.uploads == uploads; }));
    live.push(0, std::as_bytes(std::span(frames[0])));
    const std::shared_ptr<const ResultSource> result = live.result();
    EXPECT_EQ(gpu.resident, resident);
    EXPECT_EQ(gpu.stores, 0);

    const auto usual = process_capture(open_input({.paths = {folder / "stack"}, .setup = setup}), {options},
                                       *make_backend(options), [] { return std::make_shared<MemoryResult>(); });
    const Region all = whole(usual->extent());
    for (int channel = 0; channel < usual->channel_count(); ++channel) {
      for (const Quantity quantity : {Quantity::amplitude, Quantity::phase})
        EXPECT_TRUE(result->image(quantity, channel, all).pixels == usual->image(quantity, channel, all).pixels);
    }
  }

  Options options = job({}).settings.processing.options;
};

TEST_F(IntakeTest, WatchUploadsFramesAsTheyLandAndARewrittenOneAgain) {
  start();
  save_frames("camera", 1, 1);
  EXPECT_TRUE(eventually([&] { return gpu.uploads >= all_frames - 1; }));
  expect_silence(0);
  const int uploads = gpu.uploads;
  save_frames("camera", 2, 12, 13);
  EXPECT_TRUE(eventually([&] { return gpu.uploads > uploads; }));
  save_frames("camera", 1, 0, 1);
  heard(1);
  EXPECT_EQ(gpu.resident, all_frames);
  EXPECT_EQ(gpu.sampled, all_frames);
  expect_a_batchs_results();
}

TEST_F(IntakeTest, WatchServesStackAfterStackAndRedoesOneFromAMixtureOfFrames) {
  start();
  for (int seed = 1; seed <= 3; ++seed) {
    save_frames("camera/t" + std::to_string(seed), seed);
    heard(seed);
    EXPECT_EQ(gpu.resident.exchange(0), all_frames);
  }
  save_frames("camera/t3", 1, 12, 13);
  heard(4);
  EXPECT_EQ(gpu.resident, 1);
  expect_a_batchs_results();
}

TEST_F(IntakeTest, WatchLosesNoStackIfTheFramesLeaveTheSolveNoMemory) {
  gpu.refuses_bands_beside_store = true;
  start();
  save_frames("camera", 1);
  EXPECT_EQ(heard(1).at(0).error, "");
  EXPECT_GE(gpu.uploads, all_frames);
  expect_a_batchs_results();
}

TEST_F(IntakeTest, PushedFramesServeCalibrationAndTheSolve) {
  options.calibrate = true;
  expect_of_pushed_frames(all_frames - 1, all_frames);
  EXPECT_EQ(gpu.sampled, all_frames);
}

TEST_F(IntakeTest, PushedFramesServeWithoutCleaning) {
  options.denoise = false;
  expect_of_pushed_frames(all_frames - 1, all_frames);
}

TEST_F(IntakeTest, AMosaicOfAmplitudesIsUploadedAsThreeColoursOfIntensities) {
  setup["wavelength"] = "630nm,532nm,470nm";
  setup["bayer"] = "RGGB";
  setup["values"] = "amplitude";
  expect_of_pushed_frames(3 * (all_frames - 1), all_frames);
}

TEST_F(IntakeTest, PushedFramesAreOnlySampledIfTheGpuRefusesThem) {
  gpu.refuses_store = true;
  expect_of_pushed_frames(0, 0);
  EXPECT_EQ(gpu.sampled, all_frames);
}

TEST_F(IntakeTest, PushedFramesGiveWayToASolveThatNeedsTheWholeBudget) {
  options.gpu_memory_bytes = 1'200'000'000;
  expect_of_pushed_frames(all_frames - 1, 0);
}

TEST_F(IntakeTest, KeepsToItsShareAndLeavesTheCpuOneCopy) {
  const Recording blank{.frames = single_frame(Image<float>(tiny_extent))};
  const std::size_t stack_bytes = all_frames * tiny_extent.area() * sizeof(float);
  const auto resident_count = [&](Backend& backend, std::size_t budget_bytes) {
    Intake intake({}, {.gpu_memory_bytes = budget_bytes}, backend, 2, all_frames);
    TakenFrames frames(3uz * all_frames);
    for (auto& frame : frames) frame = intake.take(blank, 0);
    return std::ranges::count_if(frames, [](const auto& frame) { return frame && !frame->store.expired(); });
  };
  SpiedGpu backend(gpu);
  EXPECT_EQ(resident_count(backend, 3 * stack_bytes - 1), 0);
  EXPECT_EQ(resident_count(backend, 3 * stack_bytes), all_frames);
  EXPECT_EQ(resident_count(backend, 100 * stack_bytes), 2 * all_frames);
  EXPECT_EQ(resident_count(shared_cpu_backend(), 100 * stack_bytes), 0);
}

}  // namespace
}  // namespace fpmkit
