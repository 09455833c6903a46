#include <atomic>

#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/front_end/frame_sample.hpp"
#include "tests/support/each_backend.hpp"

namespace fpmkit {
namespace {

/// Random frames, which count their reads.
struct EarlyStack final : FrameSource {
  static constexpr Extent extent{70, 53};
  static constexpr int count = 6;

  EarlyStack() {
    std::mt19937 random(3);
    for (int frame = 0; frame < count; ++frame) {
      for (float& value : frames.frame(frame).pixels) value = float(random() % 1000);
    }
  }

  const StackInfo& info() const override { return frames.info(); }
  void read(int frame, Region region, std::span<std::byte> pixels) const override {
    ++reads;
    frames.read(frame, region, pixels);
  }
  ResidentFrame resident(int frame) const override { return places.at(frame); }
  const FrameSample* early_sample(int) const override { return &sample; }

  MemoryStack frames{{.leds = std::vector<Led>(count), .frame = extent}};
  std::array<ResidentFrame, count> places;
  FrameSample sample;
  mutable std::atomic<int> reads = 0;
};

void expect_same_cells(const FrameSample& a, const FrameSample& b) {
  for (const auto member : {&Cell::mean, &Cell::variance, &Cell::low_tail, &Cell::roughness, &Cell::highest})
    EXPECT_EQ(a.list(member), b.list(member));
}

TEST(EarlySample, IsMeasuredAgainOnlyAtDefectsOrUnderADarkFrame) {
  EarlyStack stack;
  stack.frames.frame(0)(25, 30) = 5000;
  stack.sample = sample_frame(stack.frames, 0, {});
  expect_same_cells(sample_frame(stack, 0, {}), stack.sample);
  EXPECT_EQ(stack.reads, 0);

  const std::vector<Defect> hot{{{25, 30}}};
  const FrameSample mended = sample_frame(stack, 0, hot);
  expect_same_cells(mended, sample_frame(stack.frames, 0, hot));
  EXPECT_NE(mended.list(&Cell::highest), stack.sample.list(&Cell::highest));
  EXPECT_EQ(stack.reads, 1);

  stack.frames.set_camera({.dark = Image<float>(EarlyStack::extent, 7)});
  expect_same_cells(sample_frame(stack, 0, {}), sample_frame(stack.frames, 0, {}));
}

using ResidentFrames = EachBackend;

TEST_P(ResidentFrames, AreCutOnTheirOwnDeviceAndReadByAnyOther) {
  EarlyStack stack;
  const auto store = backend->reserve_frames(EarlyStack::count, EarlyStack::extent.area() * sizeof(float));
  for (const int frame : {0, 1, 4}) stack.places.at(frame) = store->put(5 - frame, stack.frames, frame);
  const auto sums = [](Backend& loader, const FrameSource& source) {
    const std::array<Index, 2> starts{{{3, 5}, {40, 21}}};
    std::vector<float> found;
    for (const FrameSurvey& each : loader.load(source, {3, 5, 53, 32}, {})->survey(starts, {16, 16}))
      found.push_back(each.sum);
    return found;
  };
  EXPECT_EQ(sums(*backend, stack), sums(*backend, stack.frames));
  EXPECT_EQ(stack.reads.exchange(0), 3);
  EXPECT_EQ(sums(shared_cpu_backend(), stack), sums(shared_cpu_backend(), stack.frames));
  EXPECT_EQ(stack.reads, EarlyStack::count);
}

INSTANTIATE_TEST_SUITE_P(On, ResidentFrames, EachBackend::all(), EachBackend::name);

}  // namespace
}  // namespace fpmkit
