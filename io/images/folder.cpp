#include "io/images/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/images/numbered_names.hpp"
#include "io/limits.hpp"
#include "io/setup/quantity.hpp"
#include "reconstruction/core/error.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<fs::path>;

bool has_extension(const fs::path& file, std::initializer_list<std::string_view> extensions) {
  return !file.filename().string().starts_with('.') &&
         std::ranges::contains(extensions, lower_case(file.extension().string()));
}

bool is_micro_manager_stack(const fs::path& file) {
  const std::string name = file.filename();
  return name.contains("_MMStack") || name.contains("_NDTiffStack");
}

/// "dark_2.tif" and "DarkFrame.tif" are named "dark", but "dark field 2.tif" is not.
bool is_named(const fs::path& file, const std::string& kind) {
  const std::vector<std::string> words = words_of(file.stem().string());
  if (kind == "dark" && std::ranges::contains(words, "field")) return false;
  return std::ranges::any_of(words, [&](const std::string& word) {
    return word == kind || word == kind + "frame" || (kind == "flat" && word == "flatfield");
  });
}

/// Takes out the files that meet a condition, unless they are so many that they must be the frames.
template <class Condition>
Files set_aside(Files& files, const Condition& condition) {
  Files kept, aside;
  for (const fs::path& file : files) (condition(file) ? aside : kept).push_back(file);
  if (aside.size() > kept.size()) return {};
  files = std::move(kept);
  sort_naturally(aside);
  return aside;
}

std::string remark_on_count(const FolderContents& contents) {
  const MissingNames missing = find_missing_names(contents.frames);
  std::string remark = fmt::format("the frames run from \"{}\" to \"{}\"", contents.frames.front().filename().string(),
                                   contents.frames.back().filename().string());
  if (!missing.skipped.empty()) remark = "the numbering skips " + list_names(missing.skipped);
  if (!missing.at_ends.empty()) remark += ", without " + list_names(missing.at_ends);
  return contents.others.empty() ? remark : remark + "; not taken as frames: " + list_names(contents.others);
}

FolderContents sort_images(Files images) {
  FolderContents contents{.frames = std::move(images)};
  contents.dark = set_aside(contents.frames, [](const fs::path& file) { return is_named(file, "dark"); });
  contents.flat = set_aside(contents.frames, [](const fs::path& file) { return is_named(file, "flat"); });
  std::map<std::string, int> uses;
  for (const fs::path& file : contents.frames) ++uses[name_pattern(file)];
  const auto is_alone = [&](const fs::path& file) {
    return uses[name_pattern(file)] == 1 && !is_micro_manager_stack(file);
  };
  contents.others = set_aside(contents.frames, is_alone);
  sort_naturally(contents.frames);
  contents.count_remark = remark_on_count(contents);
  return contents;
}

}  // namespace

bool has_image_name(const fs::path& file) { return has_extension(file, {".tif", ".tiff", ".btf", ".png", ".bmp"}); }

FolderContents survey_folder(const fs::path& folder) try {
  Files images, matlab, hdf5;
  for (std::uint64_t count = 0; const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (++count > max_folder_entries)
      throw Error(fmt::format("it is beyond the limit of {} files", max_folder_entries));
    if (entry.is_directory()) continue;
    if (has_image_name(entry)) images.push_back(entry);
    if (has_extension(entry, {".mat"})) matlab.push_back(entry);
    if (has_extension(entry, {".h5", ".hdf5"})) hdf5.push_back(entry);
  }
  // Results and their previews may lie beside the input.
  Files& stacks = matlab.empty() ? hdf5 : matlab;
  const bool holds_tiff =
      std::ranges::any_of(images, [](const fs::path& file) { return has_extension(file, {".tif", ".tiff"}); });
  if (images.size() > 3 || (!images.empty() && (stacks.empty() || (holds_tiff && stacks.size() != 3))))
    return sort_images(std::move(images));
  if (stacks.empty())
    throw Error("the folder holds no TIFF, PNG, BMP, MAT or HDF5 files; give the one that holds the frames");
  sort_naturally(stacks);
  if (stacks.size() == 1 || stacks.size() == 3) return {.stacks = stacks};
  throw Error(
      fmt::format("the folder holds {} stacks: {}; give one, or three for colour", stacks.size(), list_names(stacks)));
} catch (const fs::filesystem_error& failure) {
  throw Error("cannot list it: " + failure.code().message());
}

Files with_continuations(const fs::path& file) {
  Files files{file};
  const std::string name = file.string();
  const std::size_t end = name.rfind(file.stem().extension() == ".ome" ? ".ome." : ".");
  if (!is_micro_manager_stack(file) || end == std::string::npos) return files;
  for (std::error_code ignored;;) {
    const fs::path next = fmt::format("{}_{}{}", name.substr(0, end), files.size(), name.substr(end));
    if (!exists(next, ignored)) return files;
    files.push_back(next);
  }
}

std::string list_names(const Files& files) {
  constexpr std::size_t most = 5;
  std::string list;
  for (std::size_t i = 0; i < std::min(files.size(), most); ++i) {
    list += fmt::format("{}\"{}\"", i > 0 ? ", " : "", files[i].filename().string());
  }
  return files.size() > most ? list + " and more" : list;
}

}  // namespace fpmkit
