#include "app/pipeline/watch/watched_folder.hpp"

#include <algorithm>
#include <tuple>

#include "io/recording.hpp"
#include "io/setup/lighting.hpp"

namespace fpmkit {
namespace {

/// A frame's file shows by itself whether it is cut short, but a stack may be filled in frame by frame.
constexpr double frames_settle_s = 0.05, file_settle_s = 1;
/// A stack that is not expected to change is looked at for one part in so many of the time.
constexpr int settled_look_ratio = 500;

}  // namespace

WatchedFolder::WatchedFolder(const WatchJob& job, const WatchEvents& events)
    : job_(job),
      events_(events),
      expected_frames_(expected_frame_count(stated_setup(job.settings.input)).value_or(0)),
      cache_bytes_(ReadRequest{.memory_bytes = job.settings.processing.options.memory_bytes}.cache_bytes()) {
  if (std::error_code ignored; !is_directory(job.folder, ignored))
    throw Error(job.folder.string() + ": there is no such folder; make it, or name the one that the camera saves to");
  if (identity_of(job.folder) == identity_of(job.settings.output_folder))
    throw Error(job.folder.string() +
                ": it cannot be watched and take the results too; give them a folder of their own");
}

void WatchedFolder::look(Intake& intake) {
  std::size_t spare_bytes = cache_bytes_;
  present_.clear();
  for (const Candidate& candidate : finder_.search(job_.folder, {identity_of(job_.settings.output_folder)})) {
    Entry& entry = entries_.try_emplace(candidate.path, Entry{candidate}).first->second;
    entry.candidate = candidate;
    present_.push_back(&entry);
    if (WatchClock::now() >= entry.next_look) look_at(entry, spare_bytes);
    if (entry.stage == Stage::arriving) entry.arrival.offer_frames(intake);
    if (entry.stage != Stage::settled) spare_bytes -= std::min(spare_bytes, entry.arrival.kept_bytes());
  }
}

void WatchedFolder::look_at(Entry& entry, std::size_t budget_bytes) {
  const auto start = WatchClock::now();
  const int landed_before = entry.arrival.frames_landed();
  if (entry.arrival.look()) {
    entry.stage = Stage::arriving;
    changed_ = start;
  }
  if (entry.stage == Stage::settled) {
    entry.next_look = start + settled_look_ratio * (WatchClock::now() - start);
    return;
  }
  entry.arrival.read_frames(budget_bytes);
  const int landed = entry.arrival.frames_landed();
  if (landed != landed_before && events_.on_frames) events_.on_frames(entry.candidate.path, landed, expected_frames_);
}

bool WatchedFolder::is_quiet(const Entry& entry) const {
  return entry.arrival.quiet_s() >= job_.settle_s.value_or(entry.arrival.is_folder() ? frames_settle_s : file_settle_s);
}

std::optional<Delivery> WatchedFolder::next(bool is_ending) {
  for (Entry* const entry : present_) {
    const Arrival& arrival = entry->arrival;
    if (entry->stage > Stage::tried || !is_quiet(*entry)) continue;
    const bool is_overdue = is_ending || arrival.quiet_s() >= job_.patience_s;
    const bool lacks_frames = arrival.is_folder() && arrival.frames_landed() < expected_frames_;
    if (!is_overdue && (entry->stage == Stage::tried || lacks_frames)) continue;
    if (arrival.is_being_written()) continue;
    if (entry->candidate.is_stack()) return deliver(*entry, is_overdue);
    entry->stage = Stage::ignored;
  }
  return std::nullopt;
}

Delivery WatchedFolder::deliver(Entry& entry, bool is_overdue) {
  entry.stage = Stage::tried;
  const std::filesystem::path& path = entry.candidate.path;
  Delivery delivery{make_batch_stack(path), {}, is_overdue, entry.result_is_suspect};
  delivery.is_new_folder = entry.arrival.is_folder() && entry.outcome.status == StackOutcome::Status::pending;
  std::tie(delivery.stack.read_ahead, delivery.taken) = entry.arrival.give_up_frames();
  for (const Entry* const earlier : present_) {
    if (earlier == &entry || !job_.settings.time_lapse) break;
    if (earlier->outcome.has_result() && earlier->candidate.path.parent_path() == path.parent_path())
      delivery.result_before = earlier->outcome.result;
  }
  return delivery;
}

bool WatchedFolder::settle(const StackOutcome& outcome) {
  Entry& entry = entries_.at(outcome.input);
  look_at(entry, 0);
  const bool has_changed = entry.stage == Stage::arriving;
  if (outcome.status == StackOutcome::Status::pending || (has_changed && !outcome.has_result())) return false;
  entry.outcome = outcome;
  entry.result_is_suspect = has_changed;
  if (!has_changed) entry.stage = Stage::settled;
  return true;
}

std::optional<FramesInfo> WatchedFolder::forecast() const {
  for (const Entry* const entry : present_) {
    std::optional<FramesInfo> frames = entry->arrival.frame_kind();
    if (!frames || 2 * entry->arrival.frames_landed() >= expected_frames_) continue;
    frames->count = expected_frames_;
    return frames;
  }
  return std::nullopt;
}

bool WatchedFolder::is_settling() const {
  return std::ranges::any_of(present_, [&](const Entry* entry) { return !is_quiet(*entry); });
}

int WatchedFolder::settled_count() const {
  return int(std::ranges::count(entries_, Stage::settled, [](const auto& entry) { return entry.second.stage; }));
}

std::vector<StackOutcome> WatchedFolder::outcomes() const {
  std::vector<StackOutcome> all;
  // Some labs move each stack away once it has its result.
  for (const auto& [path, entry] : entries_) {
    if (entry.outcome.has_result() && stamp_of(path).bytes < 0) all.push_back(entry.outcome);
  }
  for (const Entry* const entry : present_) {
    if (entry->stage != Stage::ignored && stamp_of(entry->candidate.path).bytes >= 0) all.push_back(entry->outcome);
  }
  return all;
}

}  // namespace fpmkit
