#include "io/pixels/kept_frames.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace fpmkit {
namespace {

/// Smaller blocks are cheaper to decode again, for the few reads that share one, than to keep.
constexpr std::size_t most_blocks_in_frame = 8;

/// Every pass reads every frame, so the first ones are kept for good: any turnover would lose each before its next use.
class KeptFrames final : public Frames {
 public:
  KeptFrames(std::shared_ptr<const Frames> source, std::size_t budget_bytes)
      : source_(std::move(source)), info_(source_->info()), pixel_bytes_(pixel_bytes(info_.pixel_type)) {
    const std::size_t wanted = std::size_t(info_.count) * info_.planes;
    planes_.resize(std::min(wanted, budget_bytes / (info_.extent.area() * pixel_bytes_)));
    if (planes_.size() == wanted) info_.rows_per_block = 1;
  }

  const FramesInfo& info() const override { return info_; }

  void read(int frame, int plane, Region region, std::span<std::byte> pixels) const override {
    if (frame * info_.planes + plane >= std::ssize(planes_)) return source_->read(frame, plane, region, pixels);
    const std::byte* const kept = decoded(frame, plane);
    const std::size_t row_bytes = region.columns * pixel_bytes_;
    for (int row = 0; row < region.rows; ++row) {
      const std::size_t first = std::size_t(region.row + row) * info_.extent.columns + region.column;
      std::copy_n(kept + first * pixel_bytes_, row_bytes, &pixels[row * row_bytes]);
    }
  }

 private:
  using Bytes = std::vector<std::byte>;

  /// No lock is held over the read, whose thread may meanwhile take on a task that wants the same frame.
  const std::byte* decoded(int frame, int plane) const {
    Bytes& kept = planes_[frame * info_.planes + plane];
    std::unique_lock lock(mutex_);
    if (kept.empty()) {
      lock.unlock();
      Bytes pixels(info_.extent.area() * pixel_bytes_);
      source_->read(frame, plane, whole(info_.extent), pixels);
      lock.lock();
      if (kept.empty()) kept = std::move(pixels);
    }
    return kept.data();
  }

  std::shared_ptr<const Frames> source_;
  FramesInfo info_;
  std::size_t pixel_bytes_;
  mutable std::mutex mutex_;
  mutable std::vector<Bytes> planes_;
};

}  // namespace

std::shared_ptr<const Frames> with_frames_kept(std::shared_ptr<const Frames> frames, std::size_t budget_bytes) {
  const FramesInfo& info = frames->info();
  const Extent block{info.rows_per_block, info.columns_per_block > 0 ? info.columns_per_block : info.extent.columns};
  if (block.rows == 1 || block.area() * most_blocks_in_frame < info.extent.area()) return frames;
  return std::make_shared<KeptFrames>(std::move(frames), budget_bytes);
}

}  // namespace fpmkit
