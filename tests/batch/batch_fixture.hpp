#pragma once

#include <functional>
#include <map>

#include "app/pipeline/batch/batch.hpp"
#include "tests/app/program.hpp"

namespace fpmkit {

using Statuses = std::vector<std::string>;
/// Each result's amplitude and phase, by its file's name.
using Pictures = std::map<std::string, std::vector<float>>;

inline constexpr int tiny_frame_count = 25;
inline constexpr Extent tiny_extent{40, 48};

/// One simulated stack, which the seed dims, since simulating takes longer than all else.
std::vector<std::vector<std::uint16_t>> tiny_frames(int seed);
std::vector<float> picture_of(const ResultSource& result);
/// False if it is still not so after a minute.
bool eventually(const std::function<bool()>& condition);

class BatchTest : public testing::Test {
 protected:
  static constexpr const char* quick = " --calibrate off --iterations 2 --refine off";

  void simulate(const std::string& name, int seed) const;
  /// As in/s1.h5, in/s2.h5 and so on.
  void simulate_stacks(int count) const;

  /// The library's form of `batch INPUT... -o OUTPUT` with the quick options.
  BatchJob job(const std::vector<std::string>& inputs, const std::string& output = "out") const;
  static Statuses statuses(const BatchJob& job);
  Outcome run(const std::string& arguments, const std::string& prelude = "true",
              const std::string& launcher = "") const;

  /// Throws if any file under a result's name is broken.
  Pictures pictures(const std::string& output = "out") const;
  /// Every file below, hidden ones included, with its bytes.
  std::map<std::string, std::string> contents(const std::string& subfolder) const;
  /// One value of each stack in the JSON summary.
  std::vector<std::string> summary_column(const std::string& key, const std::string& output = "out") const;

  TemporaryFolder folder;
};

/// Holds stacks in "in", and knows their undisturbed results.
class DisturbedBatchTest : public BatchTest {
 protected:
  static constexpr int stack_count = 8;

  void SetUp() override;
  void expect_nothing_harmed(const std::string& output = "out") const;
  /// Also expects nothing to be left over.
  void expect_rerun_to_complete(const std::string& output = "out") const;

  std::map<std::string, std::string> inputs;
  Pictures undisturbed;
};

}  // namespace fpmkit
