#include "io/hdf5/exchange_leds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/hdf5/exchange_layout.hpp"
#include "io/limits.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit::hdf5 {
namespace {

/// MATLAB writes a table the other way round. A square one is taken as a row for each LED.
std::vector<Led> read_positions(const Dataset& table, hsize_t coordinates, std::string_view rows) {
  if (table.shape.size() != 2 || !std::ranges::contains(table.shape, coordinates) ||
      std::ranges::contains(table.shape, 0)) {
    throw Error(
        fmt::format("`{}` has shape {}; store it as {} x {}", table.name, describe(table.shape), rows, coordinates));
  }
  const bool has_row_per_led = table.shape[1] == coordinates;
  const hsize_t count = table.shape[has_row_per_led ? 0 : 1];
  if (count > max_led_count) throw Error(fmt::format("`{}` is beyond the limit of {} LEDs", table.name, max_led_count));
  const std::vector<double> values = table.values();
  std::vector<Led> leds(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = [&](std::size_t axis) {
      return values[has_row_per_led ? i * coordinates + axis : axis * count + i];
    };
    leds[i] = {{value(0), value(1)}, coordinates > 2 ? value(2) : 0};
  }
  return leds;
}

}  // namespace

LedList read_leds(const Reader& file) {
  if (!file.has(exchange::all_leds)) {
    return file.has(exchange::led_positions) ? LedList{read_positions(file.open(exchange::led_positions), 2, "frames")}
                                             : LedList{};
  }
  LedList list{read_positions(file.open(exchange::all_leds), 3, "LEDs")};
  if (!file.has(exchange::led_frames)) return list;
  const Dataset frames = file.open(exchange::led_frames);
  if (!frames.is_list_of(list.leds.size())) {
    throw Error(fmt::format("`{}` has shape {}; store a frame's number for each of the {} LEDs", frames.name,
                            describe(frames.shape), list.leds.size()));
  }
  assign_frames(list, frames.values());
  return list;
}

BoardPlacement read_placement(const Reader& file) {
  const auto scalar = [&](const char* name) { return file.has(name) ? file.open(name).scalar() : 0; };
  BoardPlacement placement{.board_rotation_rad = scalar(exchange::board_rotation),
                           .includes_slide = scalar(exchange::includes_slide) != 0};
  if (!file.has(exchange::board_shift)) return placement;
  const Dataset shift = file.open(exchange::board_shift);
  if (!shift.is_list_of(2))
    throw Error(fmt::format("`{}` has shape {}; store a row and a column", shift.name, describe(shift.shape)));
  const std::vector<double> shift_m = shift.values();
  placement.board_shift_m = {shift_m[0], shift_m[1]};
  return placement;
}

}  // namespace fpmkit::hdf5
