#pragma once

#include <mutex>

#include "app/pipeline/input.hpp"
#include "app/pipeline/watch/taken_frames.hpp"
#include "io/recording.hpp"

namespace fpmkit {

/// Does what depends on one frame alone, as it lands: makes its channels, samples them for the front end, and uploads
/// them to a GPU. That only saves time: whatever it leaves undone, the solve does. Thread-safe.
class Intake {
 public:
  /// It has room for so many stacks of so many frames. The back end must outlive it, and the captures that it serves.
  Intake(Setup setup, const Options& options, Backend& backend, int stack_count, int frames_per_stack);

  /// The most that it takes of a GPU's budget. None on the CPU, where frames are at hand as it is.
  std::size_t share_bytes() const { return share_bytes_; }

  /// Null if it fails or has no room. The room is given back when the frame is let go.
  std::shared_ptr<const TakenFrame> take(const Recording& recording, int frame);
  /// The capture of those frames, which now draws on them.
  Capture attach(Capture capture, const TakenFrames& frames) const;

  /// Forbidding the device frees its memory, once no attached capture is left.
  void allow_device(bool is_allowed);

 private:
  struct FrameSize {
    int channels = 0;
    std::size_t channel_bytes = 0;
    bool operator==(const FrameSize&) const = default;
  };

  /// Gives the frame its store, if there is one, and returns its slot.
  std::optional<int> admit(const std::shared_ptr<TakenFrame>& frame, FrameSize size);
  void make_room(FrameSize size);

  Setup setup_;
  bool takes_samples_;
  Backend& backend_;
  std::size_t most_frames_, frames_per_stack_, share_bytes_;

  std::mutex mutex_;
  bool may_use_device_ = true;
  FrameSize size_;
  /// One allocation serves stack after stack, so that landing frames do not break up the solver's memory.
  std::shared_ptr<FrameStore> store_;
  std::vector<std::weak_ptr<const TakenFrame>> slots_;
};

}  // namespace fpmkit
