#pragma once

#include <chrono>
#include <map>

#include "app/pipeline/batch/fingerprint.hpp"
#include "app/pipeline/watch/intake.hpp"
#include "io/images/image_series.hpp"

namespace fpmkit {

using WatchClock = std::chrono::steady_clock;

inline double seconds_since(WatchClock::time_point time) {
  return std::chrono::duration<double>(WatchClock::now() - time).count();
}

/// The files of one stack, as they land.
class Arrival {
 public:
  explicit Arrival(std::filesystem::path input);

  /// Returns whether any file has changed since the last look.
  bool look();
  /// Reads the frames that have become whole, and keeps up to `budget_bytes` of them decoded.
  void read_frames(std::size_t budget_bytes);
  /// Hands the intake those that it has read since the last call.
  void offer_frames(Intake& intake);
  /// Gives up the frames that it has read, and what the intake made of them.
  std::pair<std::shared_ptr<const ReadImages>, TakenFrames> give_up_frames();

  bool is_folder() const { return is_folder_; }
  int frames_landed() const;
  /// Of some frame that it has read, and not yet given up.
  std::optional<FramesInfo> frame_kind() const;
  std::size_t kept_bytes() const;
  double quiet_s() const { return seconds_since(changed_); }
  /// Whether a program on this machine has one of its files open for writing.
  bool is_being_written() const;

 private:
  struct File {
    FileStamp stamp;
    bool is_frame = false, was_read = false;
    int frame_count = 0;  ///< 0 until it is found whole
    std::vector<Page> pages;
    TakenFrames taken;  ///< of each page, once they have been offered
  };

  std::filesystem::path input_;
  bool is_folder_;
  std::map<std::filesystem::path, File> files_;
  std::vector<std::filesystem::path> frame_order_;
  WatchClock::time_point changed_ = WatchClock::now();
};

}  // namespace fpmkit
