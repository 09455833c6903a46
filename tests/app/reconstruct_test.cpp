#include <thread>

#include "tests/app/program.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
using Reconstruct = ProgramTest;
using testing::ElementsAre;

TEST_F(Reconstruct, WritesTheResultAndASummary) {
  const std::string summary = succeed("reconstruct stack.h5 -o result.h5 --iterations 3 --upsample 3");
  EXPECT_THAT(summary, says("Wrote result.h5", "CPU", "120 x 144 pixels of 0.542 µm", "resolution", "sweeps      3"));
  EXPECT_THAT(load(folder / "result.h5", "amplitude").shape, ElementsAre(120, 144));
  EXPECT_THAT(load(folder / "result.h5", "residual_per_sweep").shape, ElementsAre(3));
  EXPECT_EQ(folder.names(), (Names{"result.h5", "stack.h5"}));
}

TEST_F(Reconstruct, RepeatsItsBytesUnderAnyName) {
  fs::create_directory(folder / "coupe é 1");
  fs::copy(folder / "stack.h5", folder / "coupe é 1");
  EXPECT_EQ(succeed("reconstruct stack.h5 -o a.h5 --preview a.png --quiet"), "");
  succeed("reconstruct 'coupe é 1/stack.h5' -o 'résultat 1.HDF5' --preview 'aperçu 1.PNG'");
  EXPECT_TRUE(read_file(folder / "a.h5") == read_file(folder / "résultat 1.HDF5"));
  EXPECT_TRUE(read_file(folder / "a.png") == read_file(folder / "aperçu 1.PNG"));
  EXPECT_THAT(read_file(folder / "a.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Reconstruct, ReplacesOutputsOnlyByForce) {
  for (const std::string name : {"old.h5", "old.png"}) write_file(folder / name, "old");
  EXPECT_THAT(refusal("reconstruct stack.h5 -o old.h5"), says("old.h5", "--force"));
  EXPECT_THAT(refusal("reconstruct stack.h5 -o new.h5 --preview old.png"), says("old.png", "--force"));
  EXPECT_THAT(refusal("reconstruct stack.h5 -o old.h5 --preview old.png --force --roi 0 0 99 99"), says("roi"));
  EXPECT_EQ(read_file(folder / "old.h5") + read_file(folder / "old.png"), "oldold");

  succeed("reconstruct stack.h5 -o old.h5 --preview old.png --force");
  EXPECT_THAT(read_file(folder / "old.h5"), testing::StartsWith("\x89HDF"));
  EXPECT_THAT(read_file(folder / "old.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Reconstruct, NeverReplacesTheInput) {
  const std::string before = read_file(folder / "stack.h5");
  fs::create_symlink("stack.h5", folder / "soft.h5");
  fs::create_hard_link(folder / "stack.h5", folder / "hard.png");
  for (const std::string output : {"./stack.h5", "soft.h5", "new.h5 --preview hard.png"}) {
    EXPECT_THAT(refusal("reconstruct stack.h5 --force -o " + output), says("never replaced"));
  }
  EXPECT_TRUE(read_file(folder / "stack.h5") == before);
}

TEST_F(Reconstruct, KeepsThePreviewAndTheResultApart) {
  EXPECT_THAT(refusal("reconstruct stack.h5 -o both.h5 --preview both.h5 --force"), says(".png"));
  EXPECT_THAT(refusal("reconstruct stack.h5 -o both.png --preview ./both.png --force"), says("both.png"));
  fs::create_symlink("result.h5", folder / "link.png");
  succeed("reconstruct stack.h5 -o result.h5 --preview link.png --force");
  EXPECT_THAT(read_file(folder / "result.h5"), testing::StartsWith("\x89HDF"));
  EXPECT_THAT(read_file(folder / "link.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Reconstruct, TellsOfABadDestinationBeforeItPlans) {
  EXPECT_THAT(refusal("reconstruct stack.h5 --roi 0 0 99 99 -o nowhere/r.h5"), says("nowhere/r.h5", "folder"));
  EXPECT_THAT(refusal("reconstruct stack.h5 --roi 0 0 99 99 -o r.h5 --preview nowhere/r.png"), says("nowhere/r.png"));
}

TEST_F(Reconstruct, SurvivesAClosedPipe) {
  const Outcome outcome = run("reconstruct stack.h5 -o result.h5", "exec > >(true) && wait $!");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(folder.names(), (Names{"result.h5", "stack.h5"}));
}

class Interrupted : public ProgramTest, public testing::WithParamInterface<int> {};

TEST_P(Interrupted, LeavesNoFile) {
  Process process(folder, "reconstruct stack.h5 -o r.h5 --preview r.png --iterations 1000 --tile 256 --kernel staged");
  // The temporary files show that the job has begun.
  while (folder.names().size() < 3 && process.is_running()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  process.send(GetParam());
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 128 + GetParam());
  EXPECT_EQ(outcome.errors, "fpmkit: cancelled\n");
  EXPECT_EQ(folder.names(), Names{"stack.h5"});
}

INSTANTIATE_TEST_SUITE_P(Reconstruct, Interrupted, testing::Values(SIGINT, SIGTERM));

}  // namespace
}  // namespace fpmkit
