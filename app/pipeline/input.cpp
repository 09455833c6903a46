#include "app/pipeline/input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "datasets/shipped_profiles.hpp"
#include "io/channels/channels.hpp"
#include "io/images/folder.hpp"
#include "io/limits.hpp"
#include "reconstruction/front_end/brackets.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

std::vector<Recording> open_all(const Input& input, ReadRequest request) {
  const std::size_t count = input.paths.size() + input.arrays.size();
  if (count != 1 && count != 3) {
    const std::string names = input.paths.empty() ? "" : fmt::format(" ({})", list_names(input.paths));
    throw Error(
        fmt::format("{} inputs were given{}; give one stack or one folder of frames, or three for colour, and "
                    "put quotes round a value of several words",
                    count, names));
  }
  request.memory_bytes = 4 * request.cache_bytes() / count;
  std::vector<Recording> recordings;
  for (const fs::path& path : input.paths)
    std::ranges::move(open_recordings(path, request), std::back_inserter(recordings));
  for (const std::shared_ptr<const Frames>& array : input.arrays) {
    const FramesInfo& info = array->info();
    check_stack_size("frames", info.count, info.extent.rows, info.extent.columns);
    recordings.push_back(
        {.name = count == 1 ? "the frames" : fmt::format("array {}", recordings.size()), .frames = array});
  }
  return recordings;
}

/// A profile for a camera's own files also serves for stacks that were made from them, whose pixels are ready.
std::vector<std::string> drop_what_is_applied(Setup& of_profile, const Recording& stack) {
  if (!stack.is_exchange_stack) return {};
  const bool was_converted = stated(of_profile, "values") || stack.mask != PixelMask{} || stack.noise_before_cleaning;
  std::vector<std::string> dropped;
  for (const char* key : {"values", "saturation", "dark", "flat"}) {
    const bool has_own =
        key == std::string_view("dark") ? bool(stack.dark) : key == std::string_view("flat") && stack.flat;
    if ((was_converted || has_own) && of_profile.erase(key) > 0) dropped.emplace_back(key);
  }
  if (stack.placement.includes_slide && !stack.leds.leds.empty() && of_profile.erase("slide") > 0) {
    dropped.emplace_back("slide");
    if (of_profile.erase("height") > 0) dropped.emplace_back("height");
  }
  if (dropped.empty()) return {};
  return {fmt::format("this stack holds finished values, so the profile's {} is not applied; a flag would be",
                      fmt::join(dropped, " and "))};
}

}  // namespace

ProfileFile open_profile(const fs::path& name) {
  std::error_code ignored;
  const auto& shipped = shipped_profiles();
  // A folder of frames may well have its profile's name.
  if (name.has_parent_path() || name.has_extension() || is_regular_file(name, ignored)) return read_profile_file(name);
  if (const auto found = shipped.find(name.string()); found != shipped.end()) return parse_profile(found->second);
  std::vector<std::string_view> names;
  names.reserve(shipped.size());
  for (const auto& [each, text] : shipped) names.push_back(each);
  throw Error(
      fmt::format("there is no profile {}; give a TOML file, or one of {}", name.string(), fmt::join(names, ", ")));
}

Setup stated_setup(const Input& input) {
  return overlaid(input.profile ? open_profile(*input.profile).setup : Setup{}, input.setup);
}

std::string input_name(const Input& input) {
  if (input.paths.empty()) return "frames";
  const fs::path path = absolute(input.paths[0]).lexically_normal();
  return (path.has_filename() ? path : path.parent_path()).filename();
}

Capture open_as_recorded(const Input& input, const Options& options, const Progress& progress) {
  ProfileFile profile = input.profile ? open_profile(*input.profile) : ProfileFile{};
  Setup given = input.setup;
  if (options.numerical_aperture) given[aperture_key] = fmt::to_string(*options.numerical_aperture);
  ReadRequest request{overlaid(profile.setup, given), options.memory_bytes, input.read_ahead.get()};
  std::vector<Recording> recordings = open_all(input, request);

  std::vector<std::string> notes = drop_what_is_applied(profile.setup, recordings[0]);
  request.setup = overlaid(profile.setup, given);
  if (!notes.empty()) recordings = open_all(input, request);  // what was stated was not read
  Channels channels = make_channels(std::move(recordings), request, progress);
  notes.append_range(channels.notes);
  if (std::error_code ignored; input.profile && is_regular_file(*input.profile, ignored))
    channels.files.push_back(*input.profile);
  return {.name = input_name(input),
          .channels = {std::move_iterator(channels.stacks.begin()), std::move_iterator(channels.stacks.end())},
          .profile = std::move(profile.calibration),
          .files = std::move(channels.files),
          .notes = std::move(notes),
          .setup = std::move(channels.setup),
          .placements = std::move(channels.placements)};
}

Capture open_input(const Input& input, const Options& options, const Progress& progress) {
  Capture capture = open_as_recorded(input, options, progress);
  const int recorded = capture.channels[0]->info().frame_count();
  for (std::shared_ptr<const FrameSource>& stack : capture.channels) stack = merge_brackets(std::move(stack));
  if (const int merged = capture.channels[0]->info().frame_count(); merged < recorded) {
    capture.notes.push_back(fmt::format("{} bracketed exposures were merged into {} frames", recorded, merged));
  }
  return capture;
}

}  // namespace fpmkit
