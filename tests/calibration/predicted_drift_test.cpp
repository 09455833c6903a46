#include <gmock/gmock.h>

#include <functional>

#include "calibration/calibrate.hpp"
#include "calibration/calibrated_stack.hpp"
#include "calibration/drift/search.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
#include "reconstruction/front_end/drift.hpp"
#include "tests/support/small_stack.hpp"

namespace fpmkit {
namespace {

/// Rings are lit from the axis outwards, and a grid row by row. `drift_px_at` takes the time, from 0 to 1.
SimulationSettings drifting_scene(BoardLayout layout, const std::function<Point(double)>& drift_px_at) {
  SimulationSettings settings = small_scene({96, 96}, 3);
  settings.board.layout = layout;
  settings.board.rings = 4;
  const int frames = int(stated_microscope(settings).leds.size()), axial = layout == BoardLayout::grid ? frames / 2 : 0;
  for (int frame = 0; frame < frames; ++frame)
    settings.drift_px.push_back(drift_px_at(frame / (frames - 1.0)) - drift_px_at(axial / (frames - 1.0)));
  return settings;
}

void expect_drift_removed(const SmallStack& stack, const Calibration& calibration) {
  const std::vector<Point>& truth_px = stack.simulation.settings().drift_px;
  ASSERT_EQ(calibration.drift_px.size(), truth_px.size());
  for (std::size_t frame = 0; frame < truth_px.size(); ++frame)
    EXPECT_LT(distance(calibration.drift_px[frame], truth_px[frame]), 0.2) << frame;

  const CleanStack steadied(stack.frames, without_drift(make_recipe(stack.frames, {}), calibration.drift_px,
                                                        stack.frames.info().microscope.optics));
  const auto psnr_db = [&](const FrameSource& frames) {
    return stack.score(solve(CalibratedStack(frames, calibration.profile))).amplitude_psnr_db;
  };
  EXPECT_GT(psnr_db(steadied), psnr_db(stack.frames) + 6);
}

TEST(PredictedDrift, IsFoundWhenSteadyAndLitFromTheAxisOutwards) {
  const SmallStack stack(drifting_scene(BoardLayout::rings, [](double time) { return time * Point{2.4, -1.8}; }));
  expect_drift_removed(stack, calibrate(*open_front_end(stack.frames, {}), {}, cpu()));
}

TEST(PredictedDrift, IsFoundWhereHalfOfItPassesForAnAberration) {
  const SmallStack stack(drifting_scene(BoardLayout::grid, [](double time) { return time * Point{2, -2}; }));
  expect_drift_removed(stack, calibrate(*open_front_end(stack.frames, {}), {}, cpu()));
}

TEST(PredictedDrift, IsFoundAsAJumpUnderAKnownProfile) {
  const SmallStack stack(
      drifting_scene(BoardLayout::rings, [](double time) { return time > 0.2 ? Point{-1.2, 0.9} : Point{}; }));
  expect_drift_removed(stack, refocus(*open_front_end(stack.frames, {}), {}, {}, cpu()));
}

TEST(PredictedDrift, LeavesAStillSpecimenAloneEvenIfItIsSearchedFor) {
  const SmallStack stack(small_scene({96, 96}, 3));
  const std::unique_ptr<CleanStack> clean = open_front_end(stack.frames, {});
  const Calibration still = calibrate(*clean, {}, cpu());
  EXPECT_THAT(still.drift_px, testing::IsEmpty());

  const Calibration searched = allow_for_drift(Rig(*clean, {}, cpu(), {}), still, [](const FrameSource&) {
    ADD_FAILURE() << "it calibrated again";
    return Calibration{};
  });
  EXPECT_THAT(searched.drift_px, testing::IsEmpty());
}

}  // namespace
}  // namespace fpmkit
