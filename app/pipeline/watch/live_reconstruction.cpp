#include "app/pipeline/watch/live_reconstruction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <mutex>

#include "app/pipeline/choose_backend.hpp"
#include "io/limits.hpp"

namespace fpmkit {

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
    if (--missing_ == 0) completed_.notify_all();
  }

  void wait(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!completed_.wait(lock, stop, [&] { return missing_ == 0; })) throw Cancelled();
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
  std::mutex mutex_;
  std::condition_variable_any completed_;
};

LiveReconstruction::LiveReconstruction(Input statements, const FramesInfo& frames, const Processing& processing,
                                       Progress progress)
    : frames_(std::make_shared<PushedFrames>(frames)) {
  statements.arrays = {frames_};
  result_ = std::async(std::launch::async, [this, input = std::move(statements), processing,
                                            progress = std::move(progress)]() mutable {
    const std::stop_callback pass_on(std::exchange(progress.stop, stop_.get_token()), [this] { stop_.request_stop(); });
    const std::unique_ptr<Backend> backend = choose_backend(processing.options);
    frames_->wait(progress.stop);
    const Capture capture = open_input(input, processing.options, progress.part(0, 0));
    return process_capture(capture, processing, *backend, [] { return std::make_shared<MemoryResult>(); }, progress);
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
