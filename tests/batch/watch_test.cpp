#include <csignal>
#include <numeric>
#include <random>

#include "app/pipeline/watch/live_reconstruction.hpp"
#include "tests/batch/watch_fixture.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Status = StackOutcome::Status;

TEST_F(WatchTest, WaitsForAHalfWrittenFrameAndRedoesAChangedOne) {
  start();
  const std::string last = as_png(tiny_frames(1).back());
  write_file(folder / "camera/24.png", last.substr(0, last.size() / 2));
  save_frames("camera", 1, 0, tiny_frame_count - 1);
  EXPECT_TRUE(eventually([&] { return landed == tiny_frame_count - 1; }));
  expect_silence(0);
  EXPECT_EQ(expected, tiny_frame_count);

  write_file(folder / "camera/24.png", last);
  EXPECT_EQ(heard(1).at(0).result, folder / "out/camera.h5");
  const Pictures first = pictures();
  save_frames("camera", 2, 12, 13);
  EXPECT_EQ(heard(2).at(1).status, Status::done);
  EXPECT_FALSE(pictures() == first);
  expect_a_batchs_results();
}

TEST_F(WatchTest, WaitsForAStackThatIsStillOpenThoughItLooksWhole) {
  simulate("stack.h5", 1);
  start();
  std::ofstream file(folder / "camera/stack.h5", std::ios::binary);
  file << read_file(folder / "stack.h5") << std::flush;
  expect_silence(0);
  file.close();
  EXPECT_EQ(heard(1).at(0).status, Status::done);
  expect_a_batchs_results();
}

TEST_F(WatchTest, ReportsAStalledStackGoesOnWithOthersAndTakesItLater) {
  save_frames("camera/t1", 1, 0, 10);
  start([](WatchJob& watch) { watch.patience_s = 0.1; });
  EXPECT_THAT(heard(1).at(0).error, testing::AllOf(HasSubstr("10"), HasSubstr("25")));
  save_frames("t2", 2);
  fs::rename(folder / "t2", folder / "camera/t2");
  EXPECT_EQ(heard(2).at(1).result, folder / "out/t2.h5");
  save_frames("camera/t1", 1, 10);
  EXPECT_TRUE(eventually([&] { return heard(3).back().result == folder / "out/t1.h5"; }));
  expect_a_batchs_results();
}

TEST_F(WatchTest, TellsOfAMissingSetupWithTheFirstFramesAndOnlyOnce) {
  save_frames("camera", 1, 0, 5);
  start([](WatchJob& watch) {
    watch.settings.input.setup.clear();
    watch.patience_s = 1e6;
  });
  EXPECT_THAT(heard(1).at(0).error, HasSubstr("--board"));
  save_frames("camera", 1, 5, 6);
  expect_silence(1);
}

TEST_F(BatchTest, WatchEndsOnACountOnIdlenessAndOnCtrlC) {
  simulate_stacks(2);
  EXPECT_EQ(run("watch in -o in/out --settle 0 --stacks 2").status, 0);
  EXPECT_THAT(summary_column("status", "in/out"), ElementsAre("done", "done"));
  write_file(folder / "in/s3.h5", "half");
  const Outcome idle = run("watch in -o in/out --settle 0 --idle 0.1s");
  EXPECT_EQ(idle.status, 1);
  EXPECT_THAT(idle.errors, HasSubstr("in/s3.h5"));
  EXPECT_THAT(summary_column("status", "in/out"), ElementsAre("skipped", "skipped", "failed"));

  Process endless(folder, std::string("watch in -o out --settle 0") + quick);
  EXPECT_TRUE(eventually([&] { return exists(folder / "out/s2.h5"); }));
  endless.send(SIGINT);
  EXPECT_EQ(endless.wait().status, 0);
  EXPECT_THAT(summary_column("status"), ElementsAre("done", "done", "pending"));
  EXPECT_THAT(run("watch nowhere -o out").errors, HasSubstr("nowhere: there is no such folder"));
}

TEST_F(WatchTest, PushedFramesInAnyOrderGiveTheResultOfTheirFiles) {
  save_frames("stack", 1);
  run_batch(described({"stack"}));
  const auto frames = tiny_frames(1);
  const auto bytes = [&](int frame) { return std::as_bytes(std::span(frames[frame])); };
  const FramesInfo info{.count = tiny_frame_count, .extent = tiny_extent, .saturation = 65535};
  LiveReconstruction live({.setup = tiny_setup}, info, job({}).settings.processing);
  std::vector<int> order(tiny_frame_count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(1));
  for (const int frame : order) {
    EXPECT_THROW(live.result(), Error);
    EXPECT_THROW(live.push(frame, bytes(frame).subspan(2)), Error);
    live.push(frame, bytes(frame));
    EXPECT_THROW(live.push(frame, bytes(frame)), Error);
  }
  EXPECT_THROW(live.push(tiny_frame_count, bytes(0)), Error);
  EXPECT_TRUE(picture_of(*live.result()) == pictures().at("stack.h5"));

  LiveReconstruction abandoned({.setup = tiny_setup}, info, job({}).settings.processing);
  abandoned.push(0, bytes(0));
}

}  // namespace
}  // namespace fpmkit
