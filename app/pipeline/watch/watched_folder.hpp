#pragma once

#include "app/pipeline/batch/find_stacks.hpp"
#include "app/pipeline/watch/arrival.hpp"
#include "app/pipeline/watch/watch.hpp"

namespace fpmkit {

/// A stack that seems whole, or has been waited for long enough.
struct Delivery {
  BatchStack stack;
  TakenFrames taken;
  bool is_overdue = false;
  bool result_is_suspect = false;       ///< since its files changed during its last turn
  bool is_new_folder = false;           ///< of frames, with no outcome yet
  std::filesystem::path result_before;  ///< of the last time point, in a time lapse
};

/// Knows what has landed in a folder, and which stack is due.
class WatchedFolder {
 public:
  /// Both must outlive it.
  WatchedFolder(const WatchJob& job, const WatchEvents& events);

  int expected_frames() const { return expected_frames_; }

  void look(Intake& intake);
  /// The first stack that is due. If the watch `is_ending`, none is waited for any longer.
  std::optional<Delivery> next(bool is_ending);
  /// Takes what became of the last delivery. Returns false if that is no news, since the stack is still arriving.
  bool settle(const StackOutcome& outcome);

  /// What a stack will be whose first frames have landed, if it has far to go.
  std::optional<FramesInfo> forecast() const;
  double quiet_s() const { return seconds_since(changed_); }
  /// Whether some stack's files have changed too lately to be read.
  bool is_settling() const;
  int settled_count() const;
  std::vector<StackOutcome> outcomes() const;

 private:
  /// How far a stack has come since its files last changed.
  enum class Stage { arriving, tried, settled, ignored };
  struct Entry {
    Candidate candidate;
    Arrival arrival{candidate.path};
    Stage stage = Stage::arriving;
    bool result_is_suspect = false;
    StackOutcome outcome{candidate.path};
    WatchClock::time_point next_look;
  };

  void look_at(Entry& entry, std::size_t budget_bytes);
  bool is_quiet(const Entry& entry) const;
  Delivery deliver(Entry& entry, bool is_overdue);

  const WatchJob& job_;
  const WatchEvents& events_;
  int expected_frames_;  ///< 0 if unknown
  std::size_t cache_bytes_;
  StackFinder finder_;
  std::map<std::filesystem::path, Entry> entries_;
  std::vector<Entry*> present_;  ///< in a batch's order
  WatchClock::time_point changed_ = WatchClock::now();
};

}  // namespace fpmkit
