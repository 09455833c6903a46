#include "io/setup/statements.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/plausibility.hpp"
#include "io/setup/quantity.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

constexpr Range pitches_m{0.1e-3, 0.1}, slides_m{0, 0.02}, indices{1, 4}, exponents{0.25, 4};
constexpr Range exposures_s{1e-7, 100}, levels{1e-9, 1e30};

TypedQuantity one_quantity(std::string_view text) {
  const std::optional<TypedQuantity> quantity = scan_quantity(text);
  if (!quantity) throw Error("give one number");
  return *quantity;
}

/// A bare number is in the usual unit, or else in metres. No range is wide enough to allow both.
double length_m(const TypedQuantity& typed, std::string_view usual_unit, Range range_m) {
  const double usual_m = metres_per(usual_unit).value_or(1);
  const std::optional<double> unit_m = typed.unit.empty() ? usual_m : metres_per(typed.unit);
  if (!unit_m) throw Error("its unit must be nm, um, mm, cm, m or in");
  // Dividing by a whole number gives 532nm the same bits as 532e-9.
  const double metres = *unit_m < 0.02 ? typed.number / std::round(1 / *unit_m) : typed.number * *unit_m;
  if (range_m.contains(metres)) return metres;
  if (typed.unit.empty() && range_m.contains(typed.number)) return typed.number;
  throw Error(
      fmt::format("give {:g} to {:g} {}, with the unit", range_m.least / usual_m, range_m.most / usual_m, usual_unit));
}

double plain_number(const TypedQuantity& typed, Range range) {
  if (typed.unit.empty() && typed.number > 0 && range.contains(typed.number)) return typed.number;
  throw Error(fmt::format("give a number from {:g} to {:g}", range.least, range.most));
}

/// In "630, 532, 475 nm" the last unit serves all.
std::vector<TypedQuantity> list_of(std::string_view text) {
  std::vector<TypedQuantity> list = parse_quantities(text);
  for (std::size_t i = list.size() - 1; i > 0; --i) {
    if (list[i - 1].unit.empty()) list[i - 1].unit = list[i].unit;
  }
  return list;
}

}  // namespace

std::vector<double> parse_wavelengths_m(std::string_view text) {
  const std::vector<TypedQuantity> list = scan_quantity(text) ? std::vector{one_quantity(text)} : list_of(text);
  if (list.size() != 1 && list.size() != 3) throw Error("give one wavelength, or three for colour");
  std::vector<double> metres(list.size());
  for (std::size_t i = 0; i < list.size(); ++i) metres[i] = length_m(list[i], "nm", wavelengths_m);
  return metres;
}

double parse_camera_pixel_m(std::string_view text) { return length_m(one_quantity(text), "um", camera_pixels_m); }
double parse_pitch_m(std::string_view text) { return length_m(one_quantity(text), "mm", pitches_m); }
double parse_height_m(std::string_view text) { return length_m(one_quantity(text), "mm", led_heights_m); }
double parse_aperture(std::string_view text) { return plain_number(one_quantity(text), numerical_apertures); }
double parse_saturation(std::string_view text) { return plain_number(one_quantity(text), levels); }

double parse_magnification(std::string_view text) {
  TypedQuantity typed = one_quantity(text);
  if (typed.unit == "x") typed.unit.clear();
  return plain_number(typed, magnifications);
}

Slide parse_slide(std::string_view text) {
  const std::vector<TypedQuantity> list = parse_quantities(text);
  if (list.size() > 2) throw Error("give a thickness and an index, with decimal points");
  Slide slide{length_m(list[0], "mm", slides_m)};
  if (list.size() == 2) slide.index = plain_number(list[1], indices);
  return slide;
}

double parse_exponent(std::string_view text) {
  const std::vector<std::string> words = words_of(text);
  if (words == std::vector<std::string>{"intensity"}) return 1;
  if (words == std::vector<std::string>{"amplitude"}) return 2;
  const std::size_t slash = text.find('/');
  std::optional<TypedQuantity> power = scan_quantity(text.substr(0, slash));
  const std::optional<TypedQuantity> divisor =
      slash == text.npos ? TypedQuantity{1} : scan_quantity(text.substr(slash + 1));
  if (!power || !divisor) throw Error("give intensity, amplitude, or a power such as 2.2 or 4/3");
  power->number /= divisor->number;
  return plain_number(*power, exponents);
}

std::array<PixelMask, 3> parse_bayer(std::string_view text) {
  const std::string cell = plain_text(text);
  if (cell != "rggb" && cell != "bggr" && cell != "grbg" && cell != "gbrg")
    throw Error("give rggb, bggr, grbg or gbrg");
  std::array<PixelMask, 3> masks{{{0}, {0}, {0}}};
  for (std::size_t i = 0; i < cell.size(); ++i) masks.at(std::string_view("rgb").find(cell[i])).bits |= 1U << i;
  return masks;
}

std::vector<double> parse_exposures_s(std::string_view text) {
  std::vector<double> times_s;
  for (const TypedQuantity& typed : list_of(text)) {
    times_s.push_back(typed.number * seconds_per(typed.unit.empty() ? "ms" : typed.unit).value_or(0));
    if (!exposures_s.contains(times_s.back())) throw Error("give times above zero and up to 100 s, in us, ms or s");
  }
  return times_s;
}

}  // namespace fpmkit
