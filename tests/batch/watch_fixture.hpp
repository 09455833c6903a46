#pragma once

#include <png.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "app/pipeline/watch/watch.hpp"
#include "tests/batch/batch_fixture.hpp"
#include "tests/batch/spied_gpu.hpp"

namespace fpmkit {

inline const Setup tiny_setup{{"wavelength", "532nm"}, {"pixel", "6.5um"}, {"magnification", "4"}, {"na", "0.1"},
                              {"board", "grid 5x5"},   {"pitch", "4mm"},   {"height", "65mm"},     {"order", "rows"}};

inline std::string as_png(std::span<const std::uint16_t> pixels) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = png_uint_32(tiny_extent.columns),
                  .height = png_uint_32(tiny_extent.rows),
                  .format = PNG_FORMAT_LINEAR_Y};
  std::string bytes(2 * pixels.size_bytes(), '\0');
  png_alloc_size_t size = bytes.size();
  EXPECT_TRUE(png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr));
  return bytes.substr(0, size);
}

/// Watches "camera" on another thread.
class WatchTest : public BatchTest {
 protected:
  void start(const std::function<void(WatchJob&)>& adjust = [](WatchJob&) {}) {
    std::filesystem::create_directory(folder / "camera");
    WatchJob watch{.folder = folder / "camera", .settings = described({}).settings, .settle_s = 0.02};
    adjust(watch);
    const auto on_outcome = [this](const StackOutcome& outcome) {
      const std::scoped_lock lock(mutex_);
      heard_.push_back(outcome);
    };
    watching_ = std::jthread([=, this](const std::stop_token& stop) {
      watch_folder(watch,
                   {[this](const std::filesystem::path&, int now, int of) { landed = now, expected = of; }, on_outcome},
                   {.stop = stop});
    });
  }

  BatchJob described(const std::vector<std::string>& inputs, const std::string& output = "out") const {
    BatchJob made = job(inputs, output);
    made.settings.input.setup = setup;
    made.settings.make_backend = make_backend;
    return made;
  }

  void save_frames(const std::string& subfolder, int seed, int first = 0, int end = tiny_frame_count) const {
    std::filesystem::create_directories(folder / subfolder);
    const auto frames = tiny_frames(seed);
    for (int i = first; i < end; ++i) write_file(folder / subfolder / (std::to_string(i) + ".png"), as_png(frames[i]));
  }

  /// Waits for at least so many outcomes.
  std::vector<StackOutcome> heard(std::size_t count) {
    std::vector<StackOutcome> outcomes;
    EXPECT_TRUE(eventually([&] {
      const std::scoped_lock lock(mutex_);
      return (outcomes = heard_).size() >= count;
    }));
    return outcomes;
  }

  void expect_silence(std::size_t heard_before) {
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    EXPECT_EQ(heard(0).size(), heard_before);
  }

  void expect_a_batchs_results() {
    watching_ = {};
    run_batch(described({"camera"}, "by-batch"));
    EXPECT_TRUE(pictures() == pictures("by-batch"));
    EXPECT_THAT(statuses(described({"camera"})), testing::Each("skipped"));
  }

  fpmkit::Setup setup = tiny_setup;
  GpuLog gpu;
  decltype(BatchSettings::make_backend) make_backend = choose_backend;
  std::atomic<int> landed = 0, expected = 0;

 private:
  std::mutex mutex_;
  std::vector<StackOutcome> heard_;
  std::jthread watching_;
};

}  // namespace fpmkit
