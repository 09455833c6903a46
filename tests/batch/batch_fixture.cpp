#include "tests/batch/batch_fixture.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "datasets/simulator.hpp"
#include "io/result_reader.hpp"
#include "io/stack_writer.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {

namespace fs = std::filesystem;

namespace {

const MemoryStack& tiny_stack() {
  static const MemoryStack stack = MemoryStack::copy_of(Simulation(
      {.frame = tiny_extent, .board = {.leds_per_side = 5}, .phantom = Phantom::tissue}, shared_cpu_backend()));
  return stack;
}

}  // namespace

std::vector<std::vector<std::uint16_t>> tiny_frames(int seed) {
  std::vector<std::vector<std::uint16_t>> frames(tiny_frame_count);
  for (int frame = 0; frame < tiny_frame_count; ++frame) {
    for (const float value : read_image(tiny_stack(), frame, whole(tiny_extent)).pixels)
      frames[frame].push_back(std::uint16_t(value * (1 - 0.02 * seed)));
  }
  return frames;
}

std::vector<float> picture_of(const ResultSource& result) {
  std::vector<float> values = result.image(Quantity::amplitude, 0, whole(result.extent())).pixels;
  const Image<float> phase = result.image(Quantity::phase, 0, whole(result.extent()));
  values.append_range(phase.pixels);
  return values;
}

bool eventually(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

void BatchTest::simulate(const std::string& name, int seed) const {
  fs::create_directories((folder / name).parent_path());
  StackWriter writer(OutputFile(folder / name, {.force = true}), tiny_stack().info().microscope);
  for (const std::vector<std::uint16_t>& frame : tiny_frames(seed)) writer.append(frame);
  writer.finish();
}

void BatchTest::simulate_stacks(int count) const {
  for (int seed = 1; seed <= count; ++seed) simulate(fmt::format("in/s{}.h5", seed), seed);
}

BatchJob BatchTest::job(const std::vector<std::string>& inputs, const std::string& output) const {
  BatchJob made{.settings = {.output_folder = folder / output}};
  for (const std::string& input : inputs) made.inputs.push_back(folder / input);
  made.settings.processing.options = {
      .device = DeviceChoice::cpu, .iterations = 2, .calibrate = false, .refine = false};
  return made;
}

Statuses BatchTest::statuses(const BatchJob& job) {
  Statuses names;
  for (const StackOutcome& outcome : run_batch(job))
    names.emplace_back(StackOutcome::status_names[int(outcome.status)]);
  return names;
}

Outcome BatchTest::run(const std::string& arguments, const std::string& prelude, const std::string& launcher) const {
  return Process(folder, arguments + quick, prelude, launcher).wait();
}

Pictures BatchTest::pictures(const std::string& output) const {
  Pictures found;
  std::error_code missing;
  for (const fs::path& path : fs::directory_iterator(folder / output, missing)) {
    if (path.extension() == ".h5") found[path.filename()] = picture_of(*open_result(path));
  }
  return found;
}

std::map<std::string, std::string> BatchTest::contents(const std::string& subfolder) const {
  std::map<std::string, std::string> found;
  for (const fs::path& path : fs::recursive_directory_iterator(folder / subfolder)) {
    if (!is_directory(path)) found[path] = read_file(path);
  }
  return found;
}

std::vector<std::string> BatchTest::summary_column(const std::string& key, const std::string& output) const {
  const auto summary = nlohmann::json::parse(read_file(folder / output / "batch-summary.json"));
  std::vector<std::string> column;
  for (const nlohmann::json& row : summary.at("stacks"))
    column.push_back(row.at(key).is_string() ? row.at(key).get<std::string>() : row.at(key).dump());
  return column;
}

void DisturbedBatchTest::SetUp() {
  simulate_stacks(stack_count);
  inputs = contents("in");
  run_batch(job({"in"}, "undisturbed"));
  undisturbed = pictures("undisturbed");
  ASSERT_EQ(undisturbed.size(), stack_count);
}

void DisturbedBatchTest::expect_nothing_harmed(const std::string& output) const {
  EXPECT_TRUE(contents("in") == inputs);
  for (const auto& [name, picture] : pictures(output)) EXPECT_TRUE(picture == undisturbed.at(name)) << name;
  if (exists(folder / output / "batch-summary.json")) {
    EXPECT_EQ(summary_column("status", output).size(), stack_count);
  }
}

void DisturbedBatchTest::expect_rerun_to_complete(const std::string& output) const {
  expect_nothing_harmed(output);
  const std::size_t kept = pictures(output).size();
  const Outcome again = run("batch in -o " + output);
  EXPECT_EQ(again.status, 0) << again.errors;
  EXPECT_THAT(summary_column("status", output), testing::Contains("skipped").Times(int(kept)));
  EXPECT_TRUE(pictures(output) == undisturbed);
  EXPECT_TRUE(fs::is_empty(folder / output / ".fpmkit" / "drafts"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / output), {}), stack_count + 3);  // summaries and ledger
}

}  // namespace fpmkit
