#include <csignal>
#include <future>

#include "tests/batch/batch_fixture.hpp"

namespace fpmkit {
namespace {

using testing::Contains;
using testing::Each;

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// Three ranks on this machine, each of which leaves its process number in a file. Empty without MPI.
std::string three_ranks() {
#ifdef FPMKIT_MPIEXEC
  return "env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
         "OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader " FPMKIT_MPIEXEC
         " -n 3 sh -c 'echo $$ > rank${PMIX_RANK:-$PMI_RANK}; exec \"$@\"' rank";
#else
  return "";
#endif
}

TEST_F(DisturbedBatchTest, ProcessesShareTheWorkAndOneSummary) {
  const Outcome outcome = run("batch in gone.h5 -o out --processes 3");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(occurrences(outcome.output, "Wrote"), stack_count);
  EXPECT_EQ(occurrences(outcome.output, "8 done, 0 up to date and 1 failed"), 1);
  EXPECT_EQ(occurrences(outcome.errors, "gone.h5"), 1);
  EXPECT_TRUE(pictures() == undisturbed);
}

TEST_F(DisturbedBatchTest, ARankTakesOverFromOnesThatAreGone) {
  BatchJob survivor = job({"in"});
  survivor.team.rank = 1;
  survivor.team.size = 3;
  survivor.settings.most_jobs = 1;
  auto held = std::make_unique<Claim>(Ledger(folder / "out", true).claim("s4", {}));
  write_file(held->draft_path(".h5"), "half");
  std::vector<std::string> order;
  run_batch(survivor, [&](const StackOutcome& outcome) {
    order.push_back(outcome.input.stem());
    if (order.size() < stack_count - 1 || !held) return;
    EXPECT_EQ(read_file(held->draft_path(".h5")), "half");
    held.reset();
  });
  EXPECT_THAT(order, testing::ElementsAre("s2", "s5", "s8", "s7", "s6", "s3", "s1", "s4"));
  EXPECT_TRUE(pictures() == undisturbed);
}

TEST_F(DisturbedBatchTest, TwoRunsAtOnceSolveEachStackOnce) {
  std::future<Statuses> other = std::async(std::launch::async, statuses, job({"in"}));
  Statuses both = statuses(job({"in"}));
  both.append_range(other.get());
  EXPECT_THAT(both, Contains("done").Times(stack_count));
  EXPECT_THAT(both, Contains("skipped").Times(stack_count));
}

TEST_F(DisturbedBatchTest, MpiRanksShareTheWork) {
  if (three_ranks().empty()) GTEST_SKIP() << "built without MPI";
  const Outcome outcome = run("batch in -o out", "true", three_ranks());
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(occurrences(outcome.output, "Wrote"), stack_count);
  EXPECT_EQ(occurrences(outcome.output, "failed in"), 1) << "only rank 0 sums up";
  EXPECT_THAT(summary_column("status"), Each("done"));
  EXPECT_TRUE(pictures() == undisturbed);
}

TEST_F(DisturbedBatchTest, AKilledMpiRank) {
  if (three_ranks().empty()) GTEST_SKIP() << "built without MPI";
  // No rank can finish while a name is held here.
  std::optional<Claim> held = Ledger(folder / "out", true).try_claim("s8");
  Process launcher(folder, std::string("batch in -o out") + quick, "true", three_ranks());
  ASSERT_TRUE(eventually([&] { return exists(folder / "out/.fpmkit/records/s1") || !launcher.is_running(); }));
  const pid_t rank = std::stoi(read_file(folder / "rank0"));
  ASSERT_EQ(kill(rank, SIGKILL), 0);
  EXPECT_NE(launcher.wait().status, 0);
  held.reset();
  expect_nothing_harmed();

  const Outcome again = run("batch in -o out", "true", three_ranks());
  EXPECT_EQ(again.status, 0) << again.errors;
  EXPECT_TRUE(pictures() == undisturbed);
  expect_rerun_to_complete();
}

}  // namespace
}  // namespace fpmkit
