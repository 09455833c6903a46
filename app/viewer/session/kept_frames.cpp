#include "app/viewer/session/kept_frames.hpp"

#include <algorithm>
#include <mutex>

namespace fpmkit::viewer {
namespace {

/// Every solve reads every frame, so the first ones are kept for good: any turnover would lose each before its next
/// use.
class KeptFrames final : public FrameSource {
 public:
  KeptFrames(std::shared_ptr<const FrameSource> source, std::size_t budget_bytes)
      : source_(std::move(source)),
        extent_(info().microscope.frame),
        pixel_bytes_(pixel_bytes(info().pixel_type)),
        frames_(std::min<std::size_t>(info().frame_count(), budget_bytes / (extent_.area() * pixel_bytes_))) {}

  const StackInfo& info() const override { return source_->info(); }

  void read(int frame, Region region, std::span<std::byte> pixels) const override {
    if (frame >= std::ssize(frames_)) return source_->read(frame, region, pixels);
    const std::byte* const kept = decoded(frame);
    const std::size_t row_bytes = region.columns * pixel_bytes_;
    for (int row = 0; row < region.rows; ++row) {
      const std::size_t first = std::size_t(region.row + row) * extent_.columns + region.column;
      std::copy_n(kept + first * pixel_bytes_, row_bytes, &pixels[row * row_bytes]);
    }
  }

 private:
  using Bytes = std::vector<std::byte>;

  /// No lock is held over the read, whose thread may meanwhile take on a task that wants the same frame.
  const std::byte* decoded(int frame) const {
    std::unique_lock lock(mutex_);
    if (frames_[frame].empty()) {
      lock.unlock();
      Bytes pixels(extent_.area() * pixel_bytes_);
      source_->read(frame, whole(extent_), pixels);
      lock.lock();
      if (frames_[frame].empty()) frames_[frame] = std::move(pixels);
    }
    return frames_[frame].data();
  }

  std::shared_ptr<const FrameSource> source_;
  Extent extent_;
  std::size_t pixel_bytes_;
  mutable std::mutex mutex_;
  mutable std::vector<Bytes> frames_;
};

}  // namespace

std::shared_ptr<const FrameSource> with_frames_kept(std::shared_ptr<const FrameSource> source,
                                                    std::size_t budget_bytes) {
  if (source->info().rows_per_block <= 1) return source;
  return std::make_shared<KeptFrames>(std::move(source), budget_bytes);
}

}  // namespace fpmkit::viewer
