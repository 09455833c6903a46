#include "io/channels/colours.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/pixels/derived_frames.hpp"
#include "io/setup/quantity.hpp"
#include "io/setup/statements.hpp"

namespace fpmkit {
namespace {

constexpr std::array<std::string_view, 3> colour_names{"red", "green", "blue"};

/// Dark and flat frames go through the same steps as the others.
template <class Step>
void transform(Recording& recording, const Step& step) {
  for (SharedFrames* const frames : {&recording.frames, &recording.dark, &recording.flat}) {
    if (*frames) *frames = step(*frames);
  }
}

void linearise(Recording& recording, const Setup& setup) {
  if (const auto level = stated(setup, "saturation"))
    recording.frames = clipping_at(recording.frames, float(parse_saturation(*level)));
  const std::optional<std::string_view> values = stated(setup, "values");
  if (!values && recording.exponent != 1)
    recording.notes.emplace_back("values taken as amplitude, as this layout's authors do; see --values");
  const double exponent = values ? parse_exponent(*values) : recording.exponent;
  transform(recording, [&](const SharedFrames& frames) { return raised_to(frames, exponent); });
  recording.exponent = 1;
}

/// By the file's wavelength, or else by a word in its name. Longer is redder.
std::optional<double> apparent_wavelength_m(const Recording& recording) {
  if (recording.wavelength_m && wavelengths_m.contains(*recording.wavelength_m)) return recording.wavelength_m;
  constexpr std::array usual_m{630e-9, 530e-9, 465e-9};
  const std::filesystem::path path = recording.name;
  for (const std::string& word : words_of((path.has_filename() ? path : path.parent_path()).filename().string())) {
    for (std::size_t i = 0; i < colour_names.size(); ++i) {
      if (word == colour_names[i] || word == colour_names[i].substr(0, 1)) return usual_m[i];
    }
  }
  return std::nullopt;
}

/// Stated wavelengths go to the stacks by what is known of their colours, or else in turn.
void assign_wavelengths(std::vector<Recording>& stacks, std::vector<double> stated_m) {
  if (stated_m.size() == 1) throw Error("three stacks need three wavelengths, as in --wavelength 630nm,532nm,475nm");
  const auto sort_from_red = [&](auto wavelength_of) {
    std::ranges::stable_sort(stacks, std::greater(), wavelength_of);
  };
  const auto is_plausible = [](const Recording& stack) { return apparent_wavelength_m(stack).has_value(); };
  if (!stated_m.empty() && std::ranges::all_of(stacks, is_plausible)) {
    const auto apparent = [](const Recording& stack) { return apparent_wavelength_m(stack).value_or(0); };
    if (apparent(stacks[0]) != apparent(stacks[1]) && apparent(stacks[1]) != apparent(stacks[2]) &&
        apparent(stacks[0]) != apparent(stacks[2])) {
      sort_from_red(apparent);
      std::ranges::sort(stated_m, std::greater());
    }
  }
  for (std::size_t i = 0; i < stated_m.size(); ++i) stacks[i].wavelength_m = stated_m[i];
  const auto own = [](const Recording& stack) { return stack.wavelength_m.value_or(0); };
  if (std::ranges::any_of(stacks, [&](const Recording& stack) { return std::isnan(own(stack)); })) return;
  sort_from_red(own);
  for (std::size_t i = 1; i < stacks.size(); ++i) {
    if (own(stacks[i]) == 0 || own(stacks[i]) != own(stacks[i - 1])) continue;
    throw Error(
        fmt::format("{} and {} have the same wavelength, so they are not colours of one capture; give one "
                    "stack, or a red, a green and a blue one",
                    stacks[i - 1].name, stacks[i].name));
  }
}

/// A profile for a colour microscope also serves for one of its stacks.
double wavelength_of_one_colour(const Recording& stack, const std::vector<double>& stated_m) {
  const std::optional<double> apparent_m = apparent_wavelength_m(stack);
  if (apparent_m) return std::ranges::min(stated_m, {}, [&](double each_m) { return std::abs(each_m - *apparent_m); });
  throw Error(stack.name +
              ": three wavelengths are stated, but its frames are grey; give one wavelength, three stacks, "
              "or the sensor's --bayer pattern");
}

/// `plane` is empty for RGB frames under a single wavelength.
Recording one_colour(Recording recording, const Setup& setup, std::optional<int> plane) {
  const double wavelength_m = recording.wavelength_m.value_or(530e-9);
  if (recording.frames->info().planes == 3) {
    transform(recording, [&](const SharedFrames& frames) {
      return plane ? one_plane(frames, *plane) : grey_under(frames, wavelength_m);
    });
    if (!plane) recording.notes.emplace_back("RGB frames made grey, weighted for the wavelength");
  } else if (const auto bayer = stated(setup, "bayer"); bayer && recording.mask == PixelMask{}) {
    recording.mask = parse_bayer(*bayer).at(plane.value_or(plane_for(wavelength_m)));
    transform(recording, [&](const SharedFrames& frames) { return interpolated(frames, recording.mask); });
    if (!plane)
      recording.notes.push_back(
          fmt::format("the sensor's {} pixels are used", colour_names.at(plane_for(wavelength_m))));
  }
  return recording;
}

}  // namespace

std::vector<Recording> separate_colours(std::vector<Recording> recordings, const Setup& setup) {
  const std::optional<std::string_view> text = stated(setup, "wavelength");
  std::vector<double> stated_m = text ? parse_wavelengths_m(*text) : std::vector<double>{};
  for (Recording& recording : recordings) linearise(recording, setup);
  const Recording first = recordings[0];
  const bool holds_colours = first.frames->info().planes == 3 || (stated(setup, "bayer") && first.mask == PixelMask{});
  if (recordings.size() == 3) {
    assign_wavelengths(recordings, stated_m);
  } else if (stated_m.size() == 3 && holds_colours) {
    std::ranges::sort(stated_m, std::greater());
    recordings.resize(3, first);
    for (int plane = 0; plane < 3; ++plane) {
      recordings[plane].wavelength_m = stated_m[plane];
      recordings[plane] = one_colour(recordings[plane], setup, plane);
    }
    return recordings;
  } else if (!stated_m.empty()) {
    recordings[0].wavelength_m = stated_m.size() == 1 ? stated_m[0] : wavelength_of_one_colour(first, stated_m);
  }
  for (Recording& recording : recordings) recording = one_colour(recording, setup, std::nullopt);
  return recordings;
}

}  // namespace fpmkit
