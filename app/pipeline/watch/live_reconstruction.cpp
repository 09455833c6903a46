#include "app/pipeline/watch/live_reconstruction.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <mutex>

#include "app/pipeline/watch/intake.hpp"
#include "io/limits.hpp"

namespace fpmkit {
namespace {

std::shared_ptr<const ResultSource> solve_taken(const Capture& capture, const TakenFrames& taken, Intake& intake,
                                                const Processing& processing, Backend& backend,
                                                const Progress& progress) {
  const auto make_store = [] { return std::make_shared<MemoryResult>(); };
  Processing sharing = processing;
  if (sharing.options.gpu_memory_bytes) *sharing.options.gpu_memory_bytes -= intake.share_bytes();
  try {
    return process_capture(intake.attach(capture, taken), sharing, backend, make_store, progress);
  } catch (const std::exception&) {
    if (intake.share_bytes() == 0 || progress.stop.stop_requested()) throw;
  }
  // It may have lacked only the intake's memory.
  intake.allow_device(false);
  return process_capture(capture, processing, backend, make_store, progress);
}

}  // namespace

class LiveReconstruction::PushedFrames final : public Frames {
 public:
  explicit PushedFrames(const FramesInfo& info) : info_(info), missing_(info.count) {
    check_stack_size("frames", std::max(info.count, 0), std::max(info.extent.rows, 0),
                     std::max(info.extent.columns, 0));
    if (info.planes != 1 && info.planes != 3) throw Error("a frame has one plane, or three for red, green and blue");
    frames_.resize(info.count);
  }

  const FramesInfo& info() const override { return info_; }

  void read(int frame, int plane, Region region, std::span<std::byte> pixels) const override {
    const std::size_t bytes = pixel_bytes(info_.pixel_type), row_bytes = region.columns * bytes;
    for (int row = 0; row < region.rows; ++row) {
      const std::size_t stored_row = std::size_t(plane) * info_.extent.rows + region.row + row;
      std::memcpy(&pixels[row * row_bytes],
                  &frames_[frame][(stored_row * info_.extent.columns + region.column) * bytes], row_bytes);
    }
  }

  void push(int frame, std::span<const std::byte> pixels) {
    if (frame < 0 || frame >= info_.count)
      throw Error(fmt::format("there is no frame {}; frames run from 0 to {}", frame, info_.count - 1));
    const std::size_t bytes = info_.planes * info_.extent.area() * pixel_bytes(info_.pixel_type);
    if (pixels.size() != bytes) {
      throw Error(fmt::format("frame {} has {} bytes, and the stated size and pixel type need {}", frame, pixels.size(),
                              bytes));
    }
    std::vector copy(pixels.begin(), pixels.end());
    const std::scoped_lock lock(mutex_);
    if (!frames_[frame].empty()) throw Error(fmt::format("frame {} was pushed twice", frame));
    frames_[frame] = std::move(copy);
    --missing_;
    fresh_.push_back(frame);
    pushed_.notify_all();
  }

  /// Waits for frames that it has not yet named. Empty once there are no more.
  std::vector<int> next(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!pushed_.wait(lock, stop, [&] { return !fresh_.empty() || missing_ == 0; })) throw Cancelled();
    return std::exchange(fresh_, {});
  }

  void require_complete() {
    const std::scoped_lock lock(mutex_);
    if (missing_ == 0) return;
    throw Error(fmt::format("{} of {} frames are yet to be pushed, from frame {} on", missing_, info_.count,
                            std::ranges::find(frames_, 0, &std::vector<std::byte>::size) - frames_.begin()));
  }

 private:
  FramesInfo info_;
  std::vector<std::vector<std::byte>> frames_;
  int missing_;
  std::vector<int> fresh_;
  std::mutex mutex_;
  std::condition_variable_any pushed_;
};

LiveReconstruction::LiveReconstruction(Input statements, const FramesInfo& frames, const Processing& processing,
                                       Progress progress, MakeBackend make_backend)
    : frames_(std::make_shared<PushedFrames>(frames)) {
  statements.arrays = {frames_};
  result_ = std::async(std::launch::async, [this, input = std::move(statements), processing,
                                            progress = std::move(progress),
                                            make_backend = std::move(make_backend)]() mutable {
    const std::stop_callback pass_on(std::exchange(progress.stop, stop_.get_token()), [this] { stop_.request_stop(); });
    const std::unique_ptr<Backend> backend = make_backend(processing.options);
    TakenFrames taken(frames_->info().count);
    Intake intake(stated_setup(input), processing.options, *backend, 1, int(taken.size()));
    for (std::vector<int> fresh; !(fresh = frames_->next(progress.stop)).empty();) {
      tbb::parallel_for_each(fresh, [&](int frame) { taken[frame] = intake.take({.frames = frames_}, frame); });
    }
    const Capture capture = open_input(input, processing.options, progress.part(0, 0));
    return solve_taken(capture, taken, intake, processing, *backend, progress);
  });
}

LiveReconstruction::~LiveReconstruction() {
  stop_.request_stop();
  result_.wait();
}

void LiveReconstruction::push(int frame, std::span<const std::byte> pixels) { frames_->push(frame, pixels); }

std::shared_ptr<const ResultSource> LiveReconstruction::result() const {
  frames_->require_complete();
  return result_.get();
}

}  // namespace fpmkit
