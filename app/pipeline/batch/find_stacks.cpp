#include "app/pipeline/batch/find_stacks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/pipeline/batch/ledger.hpp"
#include "app/pipeline/batch/stack_list.hpp"
#include "app/pipeline/batch/stored_result.hpp"
#include "io/images/folder.hpp"
#include "io/images/image_series.hpp"
#include "io/images/numbered_names.hpp"
#include "io/naming_file.hpp"
#include "io/result_reader.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr std::size_t least_frames = 4;

bool is_one_of(const fs::path& part, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, lower_case(part.string()));
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return is_directory(path, ignored);
}

struct Listing {
  Paths folders, arrays, images;
  std::error_code error;
};

Listing list_folder(const fs::path& folder) {
  Listing listing;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, listing.error); entry != fs::directory_iterator();
       entry.increment(listing.error)) {
    const fs::path& path = *entry;
    if (path.filename().native().starts_with('.')) continue;
    if (entry->is_directory(ignored)) {
      if (!is_one_of(path.extension(), {".zarr"})) listing.folders.push_back(path);
    } else if (has_image_name(path)) {
      listing.images.push_back(path);
    } else if (is_one_of(path.extension(), {".h5", ".hdf5", ".mat"})) {
      listing.arrays.push_back(path);
    }
  }
  return listing;
}

/// Relative paths start from the list's folder, or else from the working folder.
Paths read_list(const fs::path& list) {
  Paths paths;
  for (const fs::path path : naming_file(list, [&] { return parse_stack_list(RawFile(list).text()); })) {
    const fs::path beside = list.parent_path() / path;
    const bool is_beside = stamp_of(beside).bytes >= 0, is_here = stamp_of(path).bytes >= 0;
    if (is_beside && is_here && identity_of(beside) != identity_of(path)) {
      throw Error(fmt::format("{}: \"{}\" lies both beside the list and in the working folder; list its whole path",
                              list.string(), path.string()));
    }
    paths.push_back(is_here && !is_beside ? path : beside);
  }
  return paths;
}

}  // namespace

bool Candidate::is_stack() const { return lies_among_frames ? holds_frames(path) : !is_result_file(path); }

bool StackFinder::is_one_frame(const fs::path& image) {
  if (is_one_of(image.extension(), {".png", ".bmp"})) return true;
  auto& [stamp, verdict] = images_[image];
  const FileStamp now = stamp_of(image);
  if (std::exchange(stamp, now) == now) return verdict;
  try {
    verdict = std::size_t(open_image_series({image}, 0).frames->info().count) < least_frames;
  } catch (const Error&) {
    verdict = false;
  }
  return verdict;
}

void StackFinder::search(const fs::path& folder, std::set<std::string>& visited, std::vector<Candidate>& found) {
  if (!visited.insert(identity_of(folder)).second) return;
  const FileStamp stamp = stamp_of(folder);
  const auto known = folders_of_frames_.find(folder);
  if (known != folders_of_frames_.end() && known->second == stamp) return found.push_back({folder});
  auto [folders, stacks, images, error] = list_folder(folder);
  if (error) return found.push_back({folder});

  // A damaged frame passes for a stack, and a dark frame may lie among stacks, so several files decide.
  const auto is_frame = [&](const fs::path& image) { return is_one_frame(image); };
  const auto sample = std::span(images).first(std::min(images.size(), 2 * least_frames + 1));
  const std::size_t frames = std::ranges::count_if(sample, is_frame);
  const bool holds_one_stack = frames >= least_frames && 2 * frames > sample.size() && images.size() > stacks.size();
  if (holds_one_stack) {
    found.push_back({folder});
    std::erase_if(folders, [](const fs::path& path) { return is_one_of(path.filename(), {"dark", "flat"}); });
    if (stacks.empty() && folders.empty()) folders_of_frames_[folder] = stamp;
  } else {
    std::set<fs::path> continuations;
    for (const fs::path& image : images) {
      const Paths parts = with_continuations(image);
      continuations.insert(parts.begin() + 1, parts.end());
    }
    std::erase_if(images, [&](const fs::path& image) { return continuations.contains(image) || is_frame(image); });
    stacks.append_range(images);
  }
  sort_naturally(folders);
  sort_naturally(stacks);
  for (const fs::path& inner : folders) search(inner, visited, found);
  for (const fs::path& stack : stacks) found.push_back({stack, holds_one_stack});
}

std::vector<Candidate> StackFinder::search(const fs::path& folder, std::set<std::string> visited) {
  std::vector<Candidate> found;
  search(folder, visited, found);
  return found;
}

Paths find_stacks(std::span<const fs::path> inputs) {
  Paths stacks;
  for (const fs::path& input : inputs) {
    const bool is_list = is_one_of(input.extension(), {".txt", ".lst", ".list"}) && !is_folder(input);
    for (const fs::path& path : is_list ? read_list(input) : Paths{input}) {
      const std::vector<Candidate> found = is_folder(path) ? StackFinder().search(path) : std::vector<Candidate>();
      for (const Candidate& candidate : found) {
        if (candidate.is_stack()) stacks.push_back(candidate.path);
      }
      // A pattern such as *.h5 also matches the last run's results, if they lie beside their stacks.
      if (found.empty() && !(has_ledger(path.parent_path()) && is_result_file(path))) stacks.push_back(path);
    }
  }
  return stacks;
}

}  // namespace fpmkit
