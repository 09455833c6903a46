#include <random>

#include "app/pipeline/batch/outcome_text.hpp"
#include "app/pipeline/reconstruct_file.hpp"
#include "io/profile_file.hpp"
#include "io/result_reader.hpp"
#include "tests/batch/batch_fixture.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(BatchTest, GivesWhatReconstructGivesHoweverManyAreInFlight) {
  simulate_stacks(4);
  fs::create_directory(folder / "alone");
  for (const fs::path& stack : fs::directory_iterator(folder / "in")) {
    reconstruct_file({.input = {.paths = {stack}},
                      .result = folder / "alone" / stack.filename(),
                      .processing = job({}).settings.processing});
  }
  for (const int jobs : {1, 4}) {
    BatchJob batch = job({"in"}, std::to_string(jobs));
    batch.settings.most_jobs = jobs;
    EXPECT_EQ(statuses(batch), Statuses(4, "done"));
    EXPECT_TRUE(pictures(std::to_string(jobs)) == pictures("alone"));
  }
}

TEST_F(BatchTest, TakesColourStacksAndSkipsThemOnceDone) {
  simulate_stacks(3);
  fs::create_directory(folder / "colour");
  ASSERT_EQ(
      Process(folder, "import in/s1.h5 in/s2.h5 in/s3.h5 --wavelength 630,532,470nm -o colour/rgb.h5").wait().status,
      0);
  ASSERT_EQ(run("reconstruct colour/rgb.h5 -o alone.h5").status, 0);
  EXPECT_THAT(statuses(job({"colour"})), ElementsAre("done"));
  const auto alone = open_result(folder / "alone.h5"), batched = open_result(folder / "out/rgb.h5");
  ASSERT_EQ(batched->channel_count(), 3);
  for (int channel = 0; channel < 3; ++channel) {
    EXPECT_EQ(batched->image(Quantity::phase, channel, whole(batched->extent())).pixels,
              alone->image(Quantity::phase, channel, whole(alone->extent())).pixels);
  }
  EXPECT_THAT(statuses(job({"colour"})), ElementsAre("skipped"));
}

TEST_F(BatchTest, BadStacksAreReportedAndTheRestFinish) {
  simulate_stacks(3);
  fs::resize_file(folder / "in/s2.h5", 3000);
  const Outcome outcome = run("batch in gone.h5 -o out --preview");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("fpmkit: in/s2.h5: "), HasSubstr("fpmkit: gone.h5: ")));
  EXPECT_THAT(outcome.output, HasSubstr("2 done, 0 up to date and 2 failed"));
  EXPECT_THAT(summary_column("status"), ElementsAre("done", "failed", "done", "failed"));
  EXPECT_THAT(summary_column("result"), ElementsAre("out/s1.h5", "null", "out/s3.h5", "null"));
  EXPECT_THAT(summary_column("sweeps"), ElementsAre("2", "null", "2", "null"));
  EXPECT_THAT(read_file(folder / "out/batch-summary.csv"), HasSubstr("\n\"in/s3.h5\",\"done\",\"out/s3.h5\",,"));
  EXPECT_THAT(read_file(folder / "out/s3.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(BatchTest, RedoesOnlyWhatIsNotComplete) {
  simulate_stacks(5);
  run_batch(job({"in"}));
  const Pictures first = pictures();
  const auto modified = fs::last_write_time(folder / "in/s2.h5");
  write_file(folder / "in/s2.h5", read_file(folder / "in/s1.h5"));
  fs::last_write_time(folder / "in/s2.h5", modified);
  fs::remove(folder / "out/s3.h5");
  fs::resize_file(folder / "out/s4.h5", 20000);
  EXPECT_THAT(statuses(job({"in"})), ElementsAre("skipped", "done", "done", "done", "skipped"));
  Pictures expected = first;
  expected["s2.h5"] = first.at("s1.h5");
  EXPECT_TRUE(pictures() == expected);

  fs::remove_all(folder / "out/.fpmkit");
  BatchJob changed = job({"in/../in/s1.h5", "in/s1.h5"});
  changed.settings.processing.options.memory_bytes = 1 << 30;
  EXPECT_THAT(statuses(changed), ElementsAre("skipped"));
  const auto redoes = [&](const auto& change) {
    changed.team = {};
    change(changed.settings);
    return statuses(changed) == Statuses{"done"};
  };
  EXPECT_TRUE(redoes([](BatchSettings& settings) { settings.processing.options.iterations = 3; }));
  EXPECT_TRUE(redoes([](BatchSettings& settings) { settings.input.setup["wavelength"] = "540nm"; }));
  EXPECT_TRUE(redoes([](BatchSettings& settings) { settings.preview = true; }));
  EXPECT_FALSE(redoes([](BatchSettings&) {}));
  EXPECT_TRUE(redoes([](BatchSettings& settings) { settings.force = true; }));
}

TEST_F(BatchTest, StacksOfOneNameKeepTheirOwnResultsInAnyOrderAndSubset) {
  std::vector<std::string> stacks{"a/well.h5", "b/well.h5", "c/WELL.hdf5", "d/a/well.h5"};
  for (int i = 0; i < std::ssize(stacks); ++i) simulate(stacks[i], i);
  std::mt19937 random(1);
  std::map<fs::path, fs::path> result_of;
  for (const int count : {1, 2, 1, 4, 1, 3, 4}) {
    std::ranges::shuffle(stacks, random);
    for (const StackOutcome& outcome : run_batch(job({stacks.begin(), stacks.begin() + count}))) {
      const auto [known, is_new] = result_of.try_emplace(outcome.input, outcome.result);
      EXPECT_EQ(known->second, outcome.result);
      EXPECT_EQ(outcome.status, is_new ? StackOutcome::Status::done : StackOutcome::Status::skipped);
    }
  }
  std::set<std::vector<float>> distinct;
  for (const auto& [name, picture] : pictures()) distinct.insert(picture);
  EXPECT_EQ(distinct.size(), 4);
}

TEST_F(BatchTest, NeverReplacesAnInputOrAFileOfTheUsers) {
  simulate_stacks(2);
  const auto before = contents("in");
  BatchJob beside = job({"in"}, "in");
  beside.settings.force = beside.settings.preview = true;
  EXPECT_THAT(statuses(beside), ElementsAre("done", "done"));
  EXPECT_THAT(statuses(job({"in"}, "in")), ElementsAre("skipped", "skipped"));
  for (const auto& [path, bytes] : before) EXPECT_TRUE(read_file(path) == bytes);

  fs::create_directory(folder / "out");
  write_file(folder / "out/s1.h5", "mine");
  run_batch(job({"in"}));
  EXPECT_EQ(read_file(folder / "out/s1.h5"), "mine");
  write_file(folder / "out/s2.h5", read_file(folder / "in/s1.h5"));
  EXPECT_THAT(statuses(job({"in"})), ElementsAre("skipped", "done"));
  EXPECT_TRUE(read_file(folder / "out/s2.h5") == read_file(folder / "in/s1.h5"));
}

TEST_F(BatchTest, TakesFoldersInNumberOrderAndListsAsUsersSaveThem) {
  for (const char* name : {"in/t10.h5", "in/t9.H5", "in/deep/a b.h5", "in/.hidden.h5"}) simulate(name, 1);
  write_file(folder / "in/notes.txt", "not a list");
  ASSERT_EQ(run("batch in -o in/out").status, 0);
  ASSERT_EQ(run("batch in/ -o out").status, 0);
  EXPECT_THAT(summary_column("input"), ElementsAre("in/deep/a b.h5", "in/t9.H5", "in/t10.h5"));

  write_file(folder / "in/list.TXT", "\xef\xbb\xbf# plate 1\r\n\r\n t10.h5 \r\n\"deep/a b.h5\"\r\nin/t9.H5");
  ASSERT_EQ(run("batch in/list.TXT -o out").status, 0);
  EXPECT_THAT(summary_column("input"), ElementsAre("in/t10.h5", "in/deep/a b.h5", "in/t9.H5"));
  EXPECT_THAT(summary_column("status"), Each("skipped"));

  fs::create_directory(folder / "empty");
  EXPECT_THAT(run("batch empty -o out").errors, HasSubstr("empty: the folder holds no"));
  EXPECT_THAT(run("batch in -o in/notes.txt").errors, HasSubstr("is not a folder"));
}

TEST_F(BatchTest, CalibratesOnceOnTheFirstGoodStack) {
  simulate_stacks(3);
  fs::resize_file(folder / "in/s1.h5", 3000);
  BatchJob once = job({"in"});
  once.settings.calibrate_once = true;
  EXPECT_THAT(statuses(once), ElementsAre("failed", "done", "done"));
  const auto written = fs::last_write_time(folder / "out/batch-profile.toml");
  once.team = {};
  EXPECT_THAT(statuses(once), ElementsAre("failed", "skipped", "skipped"));
  EXPECT_EQ(fs::last_write_time(folder / "out/batch-profile.toml"), written);

  BatchJob with_profile = job({"in"}, "with-profile");
  with_profile.settings.input.profile = folder / "out/batch-profile.toml";
  run_batch(with_profile);
  run_batch(job({"in"}, "without"));
  EXPECT_TRUE(pictures() == pictures("with-profile"));
  EXPECT_FALSE(pictures() == pictures("without"));
}

TEST_F(BatchTest, ATimeLapseCarriesItsPupilsOnAndResumesExactly) {
  for (const char* name : {"in/a/t1.h5", "in/a/t2.h5", "in/a/t3.h5", "in/b/u1.h5"}) simulate(name, 1);
  write_profile(OutputFile(folder / "flat.toml"), {.profile = {.pose = {.numerical_aperture = 0.1}}});
  const auto lapse = [&] {
    BatchJob made = job({"in"});
    made.settings.time_lapse = true;
    made.settings.input.profile = folder / "flat.toml";
    made.settings.processing.options.iterations = 4;
    return made;
  };
  const std::vector<StackOutcome> outcomes = run_batch(lapse());
  EXPECT_LT(outcomes[2].residual, 0.95 * outcomes[0].residual);
  const Pictures unbroken = pictures();
  EXPECT_TRUE(unbroken.at("u1.h5") == unbroken.at("t1.h5"));

  fs::remove(folder / "out/t2.h5");
  EXPECT_THAT(statuses(lapse()), ElementsAre("skipped", "done", "skipped", "skipped"));
  EXPECT_TRUE(pictures() == unbroken);
  simulate("in/a/t1.h5", 2);
  EXPECT_THAT(statuses(lapse()), ElementsAre("done", "done", "done", "skipped"));
}

TEST(BatchSummary, TextStaysText) {
  for (const std::string name : {"=1+1", "+1", "-1", "@A1", "\t=1", " =1", "\r=1"}) {
    const StackOutcome outcome{name};
    EXPECT_THAT(summary_csv({&outcome, 1}), HasSubstr("\n\"'" + name + "\",\"pending\""));
  }
  const StackOutcome outcome{.input = "a,\"b\"\n\xff", .status = StackOutcome::Status::done, .defocus_m = -1.5};
  EXPECT_THAT(summary_csv({&outcome, 1}), testing::AllOf(HasSubstr("\n\"a,\"\"b\"\"\n\xff\","), HasSubstr(",-1.5,")));
  EXPECT_THAT(summary_json({&outcome, 1}), HasSubstr("\"a,\\\"b\\\"\\n\xef\xbf\xbd\""));
}

TEST(BatchSummary, ATornRecordCountsAsNone) {
  const std::string text = format_record({7, "owner", "print", {.status = StackOutcome::Status::done, .sweeps = 3}});
  EXPECT_EQ(parse_record(text).outcome.sweeps, 3);
  for (std::size_t length = 0; length < text.size(); ++length)
    EXPECT_EQ(parse_record(text.substr(0, length)).owner, "");
}

}  // namespace
}  // namespace fpmkit
