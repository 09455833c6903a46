#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <random>
#include <thread>

#include "reconstruction/cpu/cpu_backend.hpp"
#include "tests/batch/batch_fixture.hpp"
#include "tests/batch/forwarding_backend.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;

/// The CPU's back end, with a hook where a job takes its device's memory and begins to read.
class HookedBackend final : public ForwardingBackend {
 public:
  explicit HookedBackend(std::function<void()> before_load)
      : ForwardingBackend(make_cpu_backend()), before_load_(std::move(before_load)) {}

  std::unique_ptr<Band> load(const FrameSource& source, Region region, const std::stop_token& stop) override {
    before_load_();
    return ForwardingBackend::load(source, region, stop);
  }

 private:
  std::function<void()> before_load_;
};

/// The hook is told how many loads came before.
BatchJob hooked(BatchJob job, int jobs, const std::function<void(int)>& hook) {
  job.settings.most_jobs = jobs;
  job.settings.make_backend = [hook, loads = std::make_shared<std::atomic<int>>()](const Options&) {
    return std::make_unique<HookedBackend>([=] { hook((*loads)++); });
  };
  return job;
}

/// Seen only by this test and its children.
struct SmallDisk {
  explicit SmallDisk(fs::path place) : path(std::move(place)) {
    fs::create_directory(path);
    mounted = unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
              mount("tmpfs", path.c_str(), "tmpfs", 0, "size=16m") == 0;
  }
  ~SmallDisk() { umount2(path.c_str(), MNT_DETACH); }

  fs::path path;
  bool mounted = false;
};

TEST_F(DisturbedBatchTest, KilledAtRandomMoments) {
  std::mt19937 random(1);
  int cut_short = 0;
  for (const std::string output : {"a", "b", "c", "d"}) {
    for (int kill = 0; kill < 3; ++kill) {
      Process process(folder, "batch in -o " + output + quick);
      const fs::path drafts = folder / output / ".fpmkit" / "drafts" / ("s" + std::to_string(2 * kill + 1));
      ASSERT_TRUE(eventually([&] { return exists(drafts) || !process.is_running(); }));
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 20'000));
      process.send(SIGKILL);
      cut_short += int(process.wait().status == -SIGKILL && pictures(output) != undisturbed);
      expect_nothing_harmed(output);
    }
    expect_rerun_to_complete(output);
  }
  EXPECT_GT(cut_short, 0);
}

TEST_F(DisturbedBatchTest, Cancelled) {
  const std::stop_source stop;
  const BatchJob batch = hooked(job({"in"}), 1, [&](int load) { load == 2 && stop.request_stop(); });
  EXPECT_THROW(run_batch(batch, {}, stop.get_token()), fpmkit::Cancelled);
  EXPECT_THAT(summary_column("status"), Contains("pending").Times(stack_count - 2));
  expect_rerun_to_complete();
}

TEST_F(DisturbedBatchTest, AFullDisk) {
  const SmallDisk disk(folder / "disk");
  if (!disk.mounted) GTEST_SKIP() << "this user may not mount a small disk";
  const std::size_t result_bytes = fs::file_size(folder / "undisturbed/s1.h5");
  for (const std::size_t free_bytes : {0uz, result_bytes / 2, 7 * result_bytes / 2}) {
    write_file(disk.path / "filler", std::string(fs::space(disk.path).available - free_bytes, 'x'));
    const Outcome outcome = run("batch in -o disk/out");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("disk or your quota is full"), Not(HasSubstr(".fpmkit"))));
    EXPECT_EQ(pictures("disk/out").size(), free_bytes / result_bytes);
    fs::remove(disk.path / "filler");
    expect_rerun_to_complete("disk/out");
    fs::remove_all(disk.path / "out");
  }
}

TEST_F(DisturbedBatchTest, ALimitOnFileSize) {
  EXPECT_EQ(run("batch in -o out", "ulimit -f 20").status, 1);
  EXPECT_THAT(summary_column("error"), Each(HasSubstr("larger than a file may be")));
  expect_rerun_to_complete();
}

TEST_F(DisturbedBatchTest, AReadOnlyOutputFolder) {
  const std::string launcher = geteuid() == 0 ? "setpriv --inh-caps=-dac_override --bounding-set=-dac_override" : "";
  if (run("batch in/s1.h5 -o out", "true", launcher).status != 0) GTEST_SKIP() << "root cannot shed its rights here";
  fs::remove(folder / "out/batch-summary.json");
  const auto before = contents("out");
  const Outcome outcome = run("batch in -o out", "chmod a-w out", launcher);
  fs::permissions(folder / "out", fs::perms::owner_write, fs::perm_options::add);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("cannot write out: its folder is read-only"));
  EXPECT_TRUE(contents("out") == before);
  expect_rerun_to_complete();
}

TEST_F(DisturbedBatchTest, InputsThatVanishBeforeAndWhileTheyAreRead) {
  const auto disturb = [&](int load) {
    if (load == 1) fs::remove(folder / "in/s2.h5");
    if (load == 2) fs::resize_file(folder / "in/s3.h5", 0);
    if (load == 3) fs::remove(folder / "in/s5.h5");
  };
  EXPECT_EQ(statuses(hooked(job({"in"}), 1, disturb)),
            (Statuses{"done", "failed", "failed", "done", "failed", "done", "done", "done"}));
  for (const auto& [path, bytes] : inputs) {
    if (read_file(path) != bytes) write_file(path, bytes);
  }
  expect_rerun_to_complete();
}

TEST_F(DisturbedBatchTest, DeviceMemoryThatRunsOut) {
  const auto run_out = [](int load) {
    if (load >= 3) throw Error("not enough GPU memory");
  };
  EXPECT_THAT(statuses(hooked(job({"in"}), 3, run_out)), Contains("failed").Times(stack_count - 3));
  EXPECT_THAT(summary_column("error"), Contains("not enough GPU memory"));
  expect_rerun_to_complete();
}

TEST_F(BatchTest, SmallFilesThatClaimMuchAreRefusedInAGigabyte) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer cannot start under a memory limit";
#endif
  simulate("in/3.h5", 1);
  // A petabyte, and 137 gigabytes, which lie within the limits.
  for (const auto& [name, side] : {std::pair<const char*, hsize_t>{"in/1.h5", 3'000'000}, {"in/2.h5", 32'768}}) {
    StackFile file({64, 1, 1});
    file.frames() = {.shape = {64, side, side}, .type = H5T_STD_U16LE, .layout = chunked({1, 64, 64})};
    file.path = folder / name;
    file.save();
  }
  EXPECT_EQ(run("batch in -o out", "ulimit -d 1000000").status, 1);
  EXPECT_THAT(summary_column("error"), testing::ElementsAre(HasSubstr("limit"), HasSubstr("never written"), "null"));
}

TEST_F(DisturbedBatchTest, AStackThatLacksMemoryAmongOthersIsTriedAlone) {
  const auto run_out = [](int load) {
    if (load == 1) throw std::bad_alloc();
  };
  EXPECT_THAT(statuses(hooked(job({"in"}), 3, run_out)), Each("done"));
  EXPECT_TRUE(pictures() == undisturbed);
}

}  // namespace
}  // namespace fpmkit
