#include "io/recording.hpp"

#include <fmt/format.h>

#include "io/arrays/matlab_layouts.hpp"
#include "io/hdf5/exchange_stack.hpp"
#include "io/images/folder.hpp"
#include "io/images/image_series.hpp"
#include "io/naming_file.hpp"
#include "io/pixels/kept_frames.hpp"
#include "io/pixels/raw_file.hpp"
#include "io/result_reader.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

Recording open_image_folder(const fs::path& path, const FolderContents& contents, const ReadRequest& request) {
  Recording recording = open_image_series(contents.frames, request.cache_bytes(), request.read_ahead);
  recording.name = path;
  recording.count_remark = contents.count_remark;
  const auto open_beside = [&](const char* key, const std::vector<fs::path>& files) -> std::shared_ptr<const Frames> {
    recording.files.append_range(files);
    if (files.empty() || stated(request.setup, key)) return nullptr;
    recording.notes.push_back(fmt::format("{} frame: {}", key, list_names(files)));
    return open_image_series(files, 0).frames;
  };
  recording.dark = open_beside("dark", contents.dark);
  recording.flat = open_beside("flat", contents.flat);
  if (!contents.others.empty()) recording.notes.push_back("not taken as frames: " + list_names(contents.others));
  return recording;
}

std::vector<Recording> open_array_file(const fs::path& path, const ReadRequest& request) {
  if (is_result_file(path))
    throw Error("it is a result; give the stack that it was made from, or convert it with `fpmkit export`");
  const bool is_matlab = RawFile(path).head(6) == "MATLAB";
  std::vector<Recording> recordings =
      is_matlab ? std::vector{read_matlab_recording(path, request)} : hdf5::read_recordings(path, request);
  for (Recording& recording : recordings) {
    recording.name = path;
    recording.files = {path};
    recording.frames = with_frames_kept(recording.frames, request.cache_bytes() / recordings.size());
  }
  return recordings;
}

std::vector<Recording> open_file(const fs::path& path, const ReadRequest& request) {
  if (!naming_file(path, [&] { return is_image(RawFile(path)); })) {
    return naming_file(path, [&] { return open_array_file(path, request); });
  }
  Recording recording = open_image_series(with_continuations(path), request.cache_bytes());
  recording.name = path;
  return {recording};
}

}  // namespace

std::size_t ReadRequest::cache_bytes() const {
  return (memory_bytes ? *memory_bytes : shared_cpu_backend().info().free_bytes) / 4;
}

std::vector<Recording> open_recordings(const fs::path& path, const ReadRequest& request) {
  std::error_code told_on_opening;
  if (!is_directory(path, told_on_opening)) return open_file(path, request);
  const FolderContents contents = naming_file(path, [&] { return survey_folder(path); });
  if (contents.stacks.empty()) return {open_image_folder(path, contents, request)};
  std::vector<Recording> recordings;
  for (const fs::path& stack : contents.stacks)
    std::ranges::move(open_file(stack, request), std::back_inserter(recordings));
  return recordings;
}

std::shared_ptr<const Frames> open_frames(const fs::path& path, const ReadRequest& request) {
  const std::vector<Recording> recordings = open_recordings(path, request);
  if (recordings.size() > 1) throw Error(path.string() + ": it holds several stacks; give one");
  return recordings[0].frames;
}

}  // namespace fpmkit
