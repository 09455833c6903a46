#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/limits.hpp"
#include "io/setup/led_list.hpp"
#include "io/setup/quantity.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

enum class Field { x, y, z, na_x, na_y, frame, exposure };

struct Column {
  std::size_t index = 0;
  std::string title, unit;
};

struct Header {
  char separator = ',';
  std::vector<std::string> titles;
  std::map<Field, Column> columns;

  bool has(Field field) const { return columns.contains(field); }
  bool has_positions() const { return has(Field::x) && has(Field::y); }
};

std::vector<std::string> split_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (separator == ' ' && (c == '(' || c == '[') && cells.size() > 1 && cells.back().empty() &&
               !cells.front().starts_with(c)) {
      cells.pop_back();  // a unit belongs to the title before it
      cells.back() += c;
    } else if (c != separator || quoted) {
      cells.back() += c;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  if (separator == ' ' && cells.back().empty()) cells.pop_back();
  return cells;
}

/// Understands "x", "X (mm)", "led_x_mm", "NA x" and the like.
void recognise(Header& header, std::size_t index) {
  static const std::map<std::string, Field> names{
      {"x", Field::x},          {"y", Field::y},         {"z", Field::z},           {"height", Field::z},
      {"nax", Field::na_x},     {"xna", Field::na_x},    {"nay", Field::na_y},      {"yna", Field::na_y},
      {"frame", Field::frame},  {"image", Field::frame}, {"pattern", Field::frame}, {"exposure", Field::exposure},
      {"exp", Field::exposure}, {"order", Field::frame}};
  std::string title;
  const std::vector<std::string> words = words_of(header.titles[index]);
  for (const std::string& word : words) {
    if (word == "in" && &word != &words.back()) continue;  // "x in mm", but not "x (in)"
    constexpr std::array fillers{"led", "position", "pos", "time", "number", "index", "no", "id"};
    if (!std::ranges::contains(fillers, word)) title += word;
  }
  for (const auto& [name, field] : names) {
    if (!title.starts_with(name)) continue;
    const std::string unit = title.substr(name.size());
    const bool is_known = unit.empty() || (field == Field::exposure ? seconds_per(unit) : metres_per(unit));
    if (!is_known && name != "exposure") continue;  // exposures in an unknown unit are refused, and not passed over
    if (!header.columns.try_emplace(field, Column{index, header.titles[index], unit}).second) {
      header.columns[field].index = std::string::npos;
    }
  }
}

std::optional<Header> find_header(std::string_view line) {
  for (const char separator : {';', '\t', ',', '|', ' '}) {
    Header header{separator, split_cells(line, separator)};
    for (std::size_t i = 0; i < header.titles.size(); ++i) recognise(header, i);
    if (header.has_positions() || (header.has(Field::na_x) && header.has(Field::na_y))) return header;
  }
  return std::nullopt;
}

/// As in 1,200 or, between semicolons, 1.200.
bool may_group_thousands(std::string_view text, char separator) {
  const std::size_t start = text.find_first_of("0123456789"), mark = text.find(separator == ';' ? '.' : ',');
  if (mark == text.npos || mark <= start || mark > start + 3 || text[start] == '0') return false;
  return std::min(text.find_first_not_of("0123456789", mark + 1), text.size()) == mark + 4;
}

/// In metres or seconds. A length or time with no unit is in thousandths.
double read_cell(const Header& header, const std::vector<std::string>& cells, Field field) {
  const Column& column = header.columns.at(field);
  if (column.index == std::string::npos) throw Error(fmt::format("several columns mean `{}`; keep one", column.title));
  const std::string text = column.index < cells.size() ? cells[column.index] : "";
  if (const std::optional<TypedQuantity> typed = scan_quantity(text)) {
    const bool is_length = field == Field::x || field == Field::y || field == Field::z;
    const std::string& unit = typed->unit.empty() ? column.unit : typed->unit;
    if ((unit == "um" || field == Field::exposure) && may_group_thousands(text, header.separator)) {
      throw Error(
          fmt::format("`{}` is \"{:.40}\", which may be thousands or decimals; save it with no thousands separator",
                      column.title, text));
    }
    if (!is_length && field != Field::exposure && typed->unit.empty()) return typed->number;
    const std::optional<double> size = unit.empty() ? 1e-3 : is_length ? metres_per(unit) : seconds_per(unit);
    if (!size && !unit.empty())
      throw Error(fmt::format("`{}` is in {}, which is unknown; use {}", column.title, unit,
                              is_length ? "um, mm or m" : "us, ms or s"));
    if (size && (is_length || (field == Field::exposure && typed->number > 0))) return typed->number * *size;
  }
  throw Error(
      fmt::format("`{}` is \"{:.40}\"; give a number, or start the line with # to skip it", column.title, text));
}

/// Some programs put the units in a row of their own.
bool read_units(Header& header, const std::vector<std::string>& cells) {
  const auto unit_of = [&](const Column& column) {
    const std::vector<std::string> words = words_of(column.index < cells.size() ? cells[column.index] : "");
    return words.size() == 1 && !scan_quantity(cells[column.index]) ? words[0] : "";
  };
  if (!header.has_positions() || !metres_per(unit_of(header.columns.at(Field::x)))) return false;
  for (auto& [field, column] : header.columns) {
    if (!unit_of(column).empty()) column.unit = unit_of(column);
  }
  return true;
}

/// A spreadsheet's #DIV/0! or #N/A is a cell, and no comment.
bool is_comment(std::string_view line, char separator) {
  const std::string_view cell = line.substr(0, line.find(separator));
  const bool is_failure = !cell.contains(' ') && (cell.ends_with('!') || cell.ends_with('?') || cell == "#N/A");
  return line.starts_with('#') && !is_failure;
}

void read_row(const Header& header, const std::vector<std::string>& cells, LedList& list, std::vector<double>& frames) {
  const auto is_blank = [](const std::string& cell) { return cell.find_first_not_of(" \t") == std::string::npos; };
  if (cells == header.titles || std::ranges::all_of(cells, is_blank)) return;
  if (!std::all_of(cells.begin() + std::ptrdiff_t(std::min(cells.size(), header.titles.size())), cells.end(),
                   is_blank)) {
    throw Error("it has more cells than the header; with decimal commas, put semicolons between the cells");
  }
  if (header.separator == ' ' && cells.size() < header.titles.size()) {
    throw Error("it has fewer cells than the header has words; put commas or tabs between the cells");
  }
  if (list.leds.size() == max_led_count) throw Error(fmt::format("it is beyond the limit of {} LEDs", max_led_count));
  const auto cell = [&](Field field) { return read_cell(header, cells, field); };
  Led& led = list.leds.emplace_back();
  led.position_m =
      list.holds_directions ? Point{cell(Field::na_y), cell(Field::na_x)} : Point{cell(Field::y), cell(Field::x)};
  if (header.has(Field::z)) led.height_m = cell(Field::z);
  if (header.has(Field::frame)) frames.push_back(cell(Field::frame));
  if (header.has(Field::exposure)) list.exposures_s.push_back(cell(Field::exposure));
}

/// Of positions that have no unit.
void require_millimetres(const std::vector<Led>& leds) {
  if (std::ranges::all_of(leds, [](const Led& led) { return length(led.position_m) < 1e-3; })) {
    throw Error("x and y are too small for millimetres; name the columns x_m,y_m or na_x,na_y");
  }
  const auto is_one_apart = [](const Led& a, const Led& b) {
    return std::abs(distance(a.position_m, b.position_m) - 1e-3) < 1e-12;
  };
  if (std::ranges::adjacent_find(leds, is_one_apart) != leds.end()) {
    throw Error("x and y seem to count LEDs; multiply them by the pitch, and name the columns x_mm,y_mm");
  }
}

}  // namespace

LedList parse_led_table(std::string_view text) {
  LedList list;
  std::vector<double> frames;
  std::optional<Header> header;
  for (int number = 1; !text.empty(); ++number) try {
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(line.size());
      text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
      // A title may mention x and y, so the last header before the first LED counts. NumPy puts a # before it.
      const std::optional<Header> found =
          list.leds.empty() ? find_header(line.substr(line.starts_with("# ") ? 2 : 0)) : std::nullopt;
      if (found && !(header && line.starts_with('#'))) {
        header = found;
        list.holds_directions = !found->has_positions();
      } else if (header && !is_comment(line, header->separator)) {
        const std::vector<std::string> cells = split_cells(line, header->separator);
        if (!list.leds.empty() || !read_units(*header, cells)) read_row(*header, cells, list, frames);
      }
    } catch (const Error& error) {
      throw Error(fmt::format("line {}: {}", number, error.what()));
    }
  if (!header) throw Error("no line names the columns; add a header such as x_mm,y_mm or na_x,na_y");
  if (list.leds.empty()) throw Error("it has a header but no LEDs; list one on each line");
  if (header->has_positions() && header->columns.at(Field::x).unit.empty()) require_millimetres(list.leds);
  if (!frames.empty()) assign_frames(list, frames);
  return list;
}

}  // namespace fpmkit
