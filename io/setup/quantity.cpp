#include "io/setup/quantity.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "reconstruction/core/error.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

using Unit = std::pair<std::string_view, double>;

bool is_letter(char c) { return c >= 'a' && c <= 'z'; }

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

/// Takes a quantity off the front of plain text.
std::optional<TypedQuantity> take_quantity(std::string_view& text) {
  skip(text, " \t");
  if (text.starts_with('+')) text.remove_prefix(1);
  TypedQuantity quantity;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), quantity.number);
  if (error != std::errc() || !std::isfinite(quantity.number)) return std::nullopt;
  text.remove_prefix(end - text.data());
  skip(text, " \t");
  quantity.unit = {text.begin(), std::ranges::find_if_not(text, is_letter)};
  text.remove_prefix(quantity.unit.size());
  skip(text, " \t");
  return quantity;
}

std::optional<double> size_of(std::string_view unit, std::span<const Unit> units) {
  const auto found = std::ranges::find(units, unit, &Unit::first);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::string plain_text(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 8> spellings{
      {{"\u00b5", 'u'},
       {"\u03bc", 'u'},
       {"\xb5", 'u'},  // as Excel saves it; left out, it would make metres of micrometres

       {"\u2212", '-'},
       {"\u2013", '-'},
       {"\u00d7", 'x'},
       {"\u00a0", ' '},
       {"\u202f", ' '}}};
  std::string plain;
  while (!text.empty()) {
    const auto typed = std::ranges::find_if(spellings, [&](const auto& each) { return text.starts_with(each.first); });
    plain += typed == spellings.end() ? text[0] : typed->second;
    text.remove_prefix(typed == spellings.end() ? 1 : typed->first.size());
  }
  return lower_case(plain);
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  bool within = false;
  for (const char c : plain_text(text)) {
    if (is_letter(c) && !within) words.emplace_back();
    within = is_letter(c);
    if (within) words.back() += c;
  }
  return words;
}

std::optional<TypedQuantity> scan_quantity(std::string_view text) {
  std::string plain = plain_text(text);
  std::ranges::replace(plain, ',', '.');
  std::string_view rest = plain;
  const std::optional<TypedQuantity> quantity = take_quantity(rest);
  return rest.empty() ? quantity : std::nullopt;
}

std::vector<TypedQuantity> parse_quantities(std::string_view text) {
  const std::string plain = plain_text(text);
  std::vector<TypedQuantity> quantities;
  std::string_view rest = plain;
  constexpr std::string_view between = " \t\r\n,;()[]";
  for (skip(rest, between); !rest.empty(); skip(rest, between)) {
    std::optional<TypedQuantity> quantity = take_quantity(rest);
    if (!quantity) throw Error("give numbers");
    quantities.push_back(std::move(*quantity));
  }
  if (quantities.empty()) throw Error("give a number");
  return quantities;
}

std::optional<double> metres_per(std::string_view unit) {
  constexpr std::array<Unit, 9> units{{{"nm", 1e-9},
                                       {"um", 1e-6},
                                       {"micron", 1e-6},
                                       {"microns", 1e-6},
                                       {"mm", 1e-3},
                                       {"cm", 1e-2},
                                       {"m", 1},
                                       {"in", 0.0254},
                                       {"inch", 0.0254}}};
  return size_of(unit, units);
}

std::optional<double> seconds_per(std::string_view unit) {
  constexpr std::array<Unit, 6> units{
      {{"us", 1e-6}, {"usec", 1e-6}, {"ms", 1e-3}, {"msec", 1e-3}, {"s", 1}, {"sec", 1}}};
  return size_of(unit, units);
}

}  // namespace fpmkit
