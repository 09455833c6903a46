#include "io/setup/led_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reconstruction/core/error.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {

std::vector<int> frames_of(std::span<const Led> leds) {
  std::vector<int> frames(leds.size());
  std::map<int, int> frame_of_group;
  int count = 0;
  for (std::size_t i = 0; i < leds.size(); ++i) {
    frames[i] = leds[i].group < 0 ? count : frame_of_group.try_emplace(leds[i].group, count).first->second;
    count = std::max(count, frames[i] + 1);
  }
  return frames;
}

std::vector<int> first_leds(std::span<const Led> leds) {
  std::vector<int> first;
  for (int led = 0; const int frame : frames_of(leds)) {
    if (frame == std::ssize(first)) first.push_back(led);
    ++led;
  }
  return first;
}

int count_frames(std::span<const Led> leds) { return int(first_leds(leds).size()); }

void assign_frames(LedList& list, std::span<const double> frame_numbers) {
  std::map<double, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < frame_numbers.size(); ++i) {
    if (!std::isfinite(frame_numbers[i])) throw Error("a frame's number is not finite; number them from 0 or 1");
    members[frame_numbers[i]].push_back(i);
  }
  const double first = members.contains(0) ? 0 : 1;
  std::vector<Led> by_frame;
  std::vector<double> exposures_s;
  int frame = 0;
  for (const auto& [number, lit] : members) {
    if (number != first + frame) {
      throw Error(
          fmt::format("frame {:g} is listed where {:g} is due; number the frames from 0 or 1, and give each its "
                      "LEDs",
                      number, first + frame));
    }
    if (!list.exposures_s.empty()) exposures_s.push_back(list.exposures_s[lit[0]]);
    for (const std::size_t i : lit) {
      if (!exposures_s.empty() && list.exposures_s[i] != exposures_s.back()) {
        throw Error(fmt::format("frame {:g} has several exposures; give it one", number));
      }
      list.leds[i].group = lit.size() > 1 ? frame : -1;
      by_frame.push_back(list.leds[i]);
    }
    ++frame;
  }
  list.exposures_s = std::move(exposures_s);
  // The listed order stays wherever it can, since tables of brightness follow it.
  const auto is_same_frame = [&](int found, double number) { return found == number - first; };
  if (!std::ranges::equal(frames_of(list.leds), frame_numbers, is_same_frame)) list.leds = std::move(by_frame);
}

LedList parse_led_list(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == text.npos) throw Error("it is empty; list one LED on each line");
  const bool is_json = text[start] == '{' || lower_case(text).contains("\"led_position_list");
  return is_json ? parse_illuminate_json(text) : parse_led_table(text);
}

}  // namespace fpmkit
