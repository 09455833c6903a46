#include "io/setup/lighting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/limits.hpp"
#include "io/pixels/raw_file.hpp"
#include "io/setup/board.hpp"
#include "io/setup/quantity.hpp"
#include "io/setup/statements.hpp"

namespace fpmkit {
namespace {

LedList read_led_list(std::string_view statement) try {
  return parse_led_list(is_inline_list(statement) ? std::string(statement) : RawFile(statement).text());
} catch (const Error& error) {
  throw Error(fmt::format("cannot read the LED list{}{}: {}", is_inline_list(statement) ? "" : " ",
                          is_inline_list(statement) ? "" : statement, error.what()));
}

/// The LED that lights from the same direction with no glass. By Snell's law, the NA is the same in both.
Led through(const Slide& slide, Led led) {
  const double reach_m = length(led.position_m);
  double low = 0, high = 1;
  for (int step = 0; step < 52; ++step) {
    const double na = (low + high) / 2;
    const double reached_m = led.height_m * na / std::sqrt(1 - na * na) +
                             slide.thickness_m * na / std::sqrt(slide.index * slide.index - na * na);
    (reached_m < reach_m ? low : high) = na;
  }
  led.height_m += slide.thickness_m / slide.index;
  if (reach_m > 0) led.position_m = (led.height_m * low / std::sqrt(1 - low * low) / reach_m) * led.position_m;
  return led;
}

}  // namespace

LedList stated_led_list(const Setup& setup) {
  if (const auto file = stated(setup, "leds")) return read_led_list(*file);
  LedList list;
  if (const auto board = stated(setup, "board")) {
    const double pitch_m = parse_pitch_m(stated(setup, "pitch").value_or("4mm"));
    const std::string_view text = stated(setup, "order").value_or("auto");
    const Board shape = parse_board(*board);
    if (shape.shape != Board::Shape::rings && std::ranges::contains(words_of(text), "rings")) {
      throw Error(
          "the order \"rings\" is for a board of rings; give a grid or disc \"spiral\" if it was lit square by square, "
          "or else list its LEDs with --leds");
    }
    for (const Point place : board_places(shape, parse_order(text).value_or(LightingOrder{})))
      list.leds.push_back({pitch_m * place});
  }
  return list;
}

std::vector<Led> placed_leds(const LedList& list, const Setup& setup) {
  std::vector<Led> leds = list.leds;
  if (leds.empty()) return leds;
  // A dome keeps its shape, and its apex moves to the height.
  const double apex_m = std::ranges::max(leds, {}, &Led::height_m).height_m;
  const std::optional<std::string_view> height = stated(setup, "height"), slide = stated(setup, "slide");
  const bool is_level = std::ranges::all_of(leds, [&](const Led& led) { return led.height_m == apex_m; });
  const double height_m = height ? parse_height_m(*height) : is_level && apex_m == 0 ? nominal_height_m : apex_m;
  const Led& central = *std::ranges::min_element(leds, {}, [](const Led& led) { return length(led.position_m); });
  if (height && apex_m - central.height_m > 1e-3 &&
      central.height_m == std::ranges::min(leds, {}, &Led::height_m).height_m) {
    throw Error(
        "the LEDs' z is least at the centre; give it as the distance to the specimen, which on a dome is greatest "
        "there");
  }
  const Slide glass = slide ? parse_slide(*slide) : Slide{};
  for (Led& led : leds) {
    if (is_level || height) led.height_m = is_level ? height_m : height_m + (led.height_m - apex_m);
    if (list.holds_directions) {
      const double na = length(led.position_m);
      if (!std::isless(na, 1)) throw Error(fmt::format("an LED has an NA of {:g}; list directions below 1", na));
      led.position_m = led.height_m / std::sqrt(1 - na * na) * led.position_m;
    } else if (glass.thickness_m > 0) {
      led = through(glass, led);
    }
  }
  return leds;
}

std::optional<int> expected_frame_count(const Setup& setup) {
  const std::size_t patterns = count_frames(stated_led_list(setup).leds);
  if (patterns == 0) return std::nullopt;
  const std::size_t times = parse_exposures_s(stated(setup, "exposures").value_or("1")).size();
  return int(std::min<std::size_t>(times % patterns == 0 ? times : times * patterns, max_frame_count + 1));
}

std::vector<Led> leds_in_lighting_order(const Setup& setup, int frame_count) {
  const int side = int(std::sqrt(std::max(frame_count, 0)));
  const Setup assumed = side > 0 && side * side == frame_count ? Setup{{"board", std::to_string(side)}} : Setup{};
  const Setup checked = overlaid(assumed, setup);
  return placed_leds(stated_led_list(checked), checked);
}

std::vector<Led> bracketed_leds(const std::vector<Led>& leds, int frame_count, std::span<const double> exposures_s) {
  const int patterns = count_frames(leds), repeats = frame_count / patterns;
  if (patterns == frame_count) return leds;
  if (exposures_s.empty() || frame_count % patterns != 0 || leds.size() * repeats > max_led_count) return {};
  const auto frame_of = [&](bool in_turn, int pattern, int repeat) {
    return in_turn ? pattern * repeats + repeat : repeat * patterns + pattern;
  };
  const auto repeats_one_bracket = [&](bool in_turn) {
    for (int i = 0; i < frame_count; ++i) {
      if (exposures_s[frame_of(in_turn, i / repeats, i % repeats)] != exposures_s[frame_of(in_turn, 0, i % repeats)]) {
        return false;
      }
    }
    return exposures_s[0] != exposures_s[frame_of(in_turn, 0, 1)];
  };
  const bool in_turn = repeats_one_bracket(true);
  if (!in_turn && !repeats_one_bracket(false)) return {};

  const std::vector<int> pattern_of = frames_of(leds);
  LedList list;
  std::vector<double> frames;
  for (std::size_t i = 0; i < leds.size() * repeats; ++i) {
    const std::size_t led = in_turn ? i / repeats : i % leds.size();
    list.leds.push_back(leds[led]);
    frames.push_back(frame_of(in_turn, pattern_of[led], int(in_turn ? i % repeats : i / leds.size())));
  }
  assign_frames(list, frames);
  return list.leds;
}

}  // namespace fpmkit
