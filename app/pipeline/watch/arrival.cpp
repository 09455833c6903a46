#include "app/pipeline/watch/arrival.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "io/descriptor.hpp"
#include "io/images/folder.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

/// A few stray pictures must not claim the intake's room.
constexpr int least_offered_frames = 4;

/// Linux refuses a read lease on a file that is open for writing, even one that already has its full size. Network file
/// systems refuse leases for other reasons too.
bool is_open_for_writing(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct statfs disk{};
  if (::fstatfs(file.get(), &disk) != 0) return false;
  const auto kind = std::uint32_t(disk.f_type);
  if (kind == NFS_SUPER_MAGIC || kind == CIFS_SUPER_MAGIC || kind == SMB2_SUPER_MAGIC) return false;
  ::fcntl(file.get(), F_SETSIG, SIGURG);  // which is ignored, should a writer come before the file is closed
  return ::fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
}

FolderContents survey_input(const fs::path& input, bool is_folder) try {
  return is_folder ? survey_folder(input) : FolderContents{.others = with_continuations(input)};
} catch (const Error&) {
  return {};
}

/// Each file, and whether it is one of a folder's frames.
std::map<fs::path, bool> list_files(const FolderContents& contents) {
  std::map<fs::path, bool> files;
  for (const auto* list : {&contents.frames, &contents.dark, &contents.flat, &contents.others}) {
    for (const fs::path& file : *list) files[file] = list == &contents.frames;
  }
  return files;
}

}  // namespace

Arrival::Arrival(fs::path input) : input_(std::move(input)) {
  std::error_code ignored;
  is_folder_ = is_directory(input_, ignored);
}

bool Arrival::look() {
  FolderContents contents = survey_input(input_, is_folder_);
  const std::map<fs::path, bool> present = list_files(contents);
  frame_order_ = std::move(contents.frames);
  bool changed = std::erase_if(files_, [&](const auto& file) { return !present.contains(file.first); }) > 0;
  for (const auto& [path, is_frame] : present) {
    File& file = files_[path];
    if (const FileStamp now = stamp_of(path); now != file.stamp) {
      file = {now};
      changed = true;
    }
    if (file.is_frame != is_frame) file = {file.stamp, is_frame};
  }
  if (changed) changed_ = WatchClock::now();
  return changed;
}

void Arrival::read_frames(std::size_t budget_bytes) {
  std::vector<std::pair<const fs::path, File>*> unread;
  for (auto& file : files_) {
    if (file.second.is_frame && !file.second.was_read) unread.push_back(&file);
  }
  std::atomic<std::size_t> wanted_bytes = kept_bytes();
  const auto fits = [&](std::size_t bytes) { return (wanted_bytes += bytes) <= budget_bytes; };
  tbb::parallel_for(0uz, unread.size(), [&](std::size_t i) {
    auto& [path, file] = *unread[i];
    if (is_open_for_writing(path)) return;
    file.was_read = true;
    try {
      file.pages = read_image_ahead(path, fits);
    } catch (const Error&) {
      return;  // it is read again if it changes
    }
    file.frame_count = int(file.pages.size());
  });
}

void Arrival::offer_frames(Intake& intake) {
  if (frames_landed() < least_offered_frames) return;
  std::vector<std::pair<const fs::path, File>*> fresh;
  for (auto& file : files_) {
    if (file.second.is_frame && file.second.taken.size() < file.second.pages.size()) fresh.push_back(&file);
  }
  tbb::parallel_for(0uz, fresh.size(), [&](std::size_t i) {
    auto& [path, file] = *fresh[i];
    file.taken.resize(file.pages.size());
    try {
      const ReadImages read{{{path, file.pages}}};
      Recording recording = open_image_series({path}, 0, &read);
      recording.name = input_;  // which may tell the colour
      for (int page = 0; page < file.frame_count; ++page) file.taken[page] = intake.take(recording, page);
    } catch (const Error&) {
      return;  // it is told when the stack is opened
    }
  });
}

std::pair<std::shared_ptr<const ReadImages>, TakenFrames> Arrival::give_up_frames() {
  const auto images = std::make_shared<ReadImages>();
  TakenFrames taken;
  bool are_all_counted = true;
  for (const fs::path& path : frame_order_) {
    File& file = files_.at(path);
    are_all_counted &= file.frame_count > 0;
    file.taken.resize(file.frame_count);
    taken.append_range(std::exchange(file.taken, {}));
    if (!file.pages.empty()) images->emplace(path, std::exchange(file.pages, {}));
  }
  return {images, are_all_counted ? taken : TakenFrames()};
}

int Arrival::frames_landed() const {
  int count = 0;
  for (const auto& [path, file] : files_) count += file.is_frame ? file.frame_count : 0;
  return count;
}

std::optional<FramesInfo> Arrival::frame_kind() const {
  for (const auto& [path, file] : files_) {
    if (file.pages.empty()) continue;
    const Page& page = file.pages.front();
    return FramesInfo{1, page.extent, int(page.planes.size()), page.planes[0].format.pixel_type()};
  }
  return std::nullopt;
}

std::size_t Arrival::kept_bytes() const {
  std::size_t bytes = 0;
  for (const auto& [path, file] : files_) {
    for (const Page& page : file.pages) bytes += page.decoded ? page.decoded_bytes : 0;
  }
  return bytes;
}

bool Arrival::is_being_written() const {
  return std::ranges::any_of(files_, [](const auto& file) { return is_open_for_writing(file.first); });
}

}  // namespace fpmkit
