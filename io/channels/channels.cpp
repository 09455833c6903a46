#include "io/channels/channels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/channels/colours.hpp"
#include "io/channels/geometry.hpp"
#include "io/channels/lit_frames.hpp"
#include "io/channels/missing.hpp"
#include "io/naming_file.hpp"
#include "io/setup/lighting.hpp"
#include "io/setup/order_search.hpp"

namespace fpmkit {
namespace {

template <class T>
void add_new(std::vector<T>& all, const std::vector<T>& more) {
  if (all.empty()) {
    all = more;
  } else if (more.size() > all.size() || !std::equal(more.begin(), more.end(), all.begin())) {
    all.append_range(more);
  }
}

std::string describe(const FramesInfo& frames) {
  return fmt::format("{} frames of {} x {} pixels", frames.planes == 1 ? "grey" : "RGB", frames.extent.rows,
                     frames.extent.columns);
}

void require_alike(const std::string& name, const FramesInfo& own, const Recording& other) {
  const FramesInfo& others = other.frames->info();
  if (own.extent == others.extent && own.planes == others.planes) return;
  throw Error(fmt::format("{} has {}, but {} has {}; give frames from one camera and one region of it", name,
                          describe(own), other.name, describe(others)));
}

void attach_dark_and_flat(std::vector<Recording>& recordings, const Setup& setup, Channels& channels) {
  for (const auto& [key, member] : {std::pair{"dark", &Recording::dark}, {"flat", &Recording::flat}}) {
    const std::optional<std::string_view> path = stated(setup, key);
    const Recording given = path ? open_recordings(*path).front() : Recording{};
    add_new(channels.files, given.files);
    for (Recording& recording : recordings) {
      if (path) recording.*member = given.frames;
      if (!(recording.*member)) continue;
      require_alike(path ? given.name : fmt::format("the file named as a {} frame", key), (recording.*member)->info(),
                    recording);
    }
  }
}

/// Writes the order into the setup, if a board needs one and the frames show it.
void settle_order(std::span<const Recording> recordings, const LedList& list, Channels& channels,
                  const Progress& progress) {
  const std::optional<std::string_view> text = stated(channels.setup, "board");
  if (!text || parse_order(stated(channels.setup, "order").value_or("auto"))) return;
  const Board board = parse_board(*text);
  if (board.shape == Board::Shape::rings) {
    channels.notes.emplace_back("the rings are taken as lit from the centre outwards, each from the same side");
    return;
  }
  const Recording& recording = recordings[recordings.size() / 2];
  const std::vector<Led> leds =
      naming_file(recording.name, [&] { return leds_for_frames(recording, channels.setup, list.leds); });
  // Of a bracket, the middle exposure serves.
  const int count = int(list.leds.size()), repeats = int(leds.size()) / count;
  const bool in_turn = repeats > 1 && leds[0].position_m == leds[1].position_m;
  std::vector<int> frames(count);
  for (int i = 0; i < count; ++i) frames[i] = in_turn ? i * repeats + repeats / 2 : repeats / 2 * count + i;
  const FoundOrder found = find_order(board, recording, frames, progress);
  if (found.order.empty())
    throw_incomplete(recordings, channels.setup, {"order"}, ", which the frames do not settle: " + found.evidence);
  channels.setup["order"] = found.order;
  channels.notes.push_back(
      fmt::format("lighting order \"{}\", found from the frames: {}", found.order, found.evidence));
}

void note_assumptions(const Recording& recording, const LedList& list, Channels& channels) {
  const Setup& setup = channels.setup;
  if (!stated(setup, "board") && (stated(setup, "pitch") || stated(setup, "order").value_or("auto") != "auto")) {
    channels.notes.emplace_back("the LEDs are listed one by one, so pitch and order are not used");
  }
  if (list.holds_directions && list.leds[0].height_m == 0 && !recording.height_m && !stated(setup, "height")) {
    channels.notes.push_back(
        fmt::format("the LEDs are taken to be {:g} mm away; see --height", nominal_height_m * 1e3));
  }
}

}  // namespace

Channels make_channels(std::vector<Recording> recordings, const ReadRequest& request, const Progress& progress) {
  if (recordings.size() != 1 && recordings.size() != 3) {
    throw Error(fmt::format("{} stacks were given; give one stack or folder, or three for colour", recordings.size()));
  }
  Channels channels{.setup = request.setup};
  Setup& setup = channels.setup;
  if (const auto file = stated(setup, "leds"); file && !is_inline_list(*file)) channels.files.emplace_back(*file);
  attach_dark_and_flat(recordings, setup, channels);
  recordings = separate_colours(std::move(recordings), setup);

  LedList given = stated_led_list(setup);
  const auto list_for = [&](const Recording& recording) -> const LedList& {
    return given.leds.empty() ? recording.leds : given;
  };
  for (Recording& recording : recordings) {
    require_alike(recording.name, recording.frames->info(), recordings[0]);
    const std::vector<std::string> missing = missing_keys(recording, setup, list_for(recording));
    if (!missing.empty()) {
      std::swap(recording.name, recordings[0].name);
      throw_incomplete(recordings, setup, missing, "");
    }
    naming_file(recording.name, [&] { settle_exposures(recording, setup, list_for(recording)); });
    add_new(channels.files, recording.files);
    add_new(channels.notes, recording.notes);
  }
  settle_order(recordings, given, channels, progress);
  if (stated(setup, "board")) given = stated_led_list(setup);
  note_assumptions(recordings[0], list_for(recordings[0]), channels);
  for (const Recording& recording : recordings) {
    const auto settle = [&] { return settle_microscope(recording, setup, list_for(recording)); };
    channels.stacks.push_back(make_stack(recording, naming_file(recording.name, settle)));
    BoardPlacement& placement = channels.placements.emplace_back(recording.placement);
    placement.includes_slide = (placement.includes_slide && given.leds.empty()) || stated(setup, "slide");
  }
  return channels;
}

}  // namespace fpmkit
