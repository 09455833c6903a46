#include "reconstruction/core/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "reconstruction/core/error.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

constexpr std::string_view automatic = "auto";

/// True if the text is exactly these numbers.
template <class... Number>
bool scan(std::string_view text, Number&... numbers) {
  std::istringstream stream{std::string(text)};
  return (stream >> ... >> numbers) && (stream >> std::ws).eof();
}

/// An option that is "auto" or a value for which `read` holds.
template <class T, class Read, class Write>
OptionSpec optional_value(OptionSpec spec, std::optional<T> Options::* member, const Read& read, const Write& write) {
  spec.parse = [=](Options& options, std::string_view text) {
    T value{};
    if (text != automatic && !read(text, value)) return false;
    options.*member = text == automatic ? std::nullopt : std::optional(value);
    return true;
  };
  spec.format = [=](const Options& options) {
    const std::optional<T>& value = options.*member;
    return value ? write(*value) : std::string(automatic);
  };
  return spec;
}

template <class T>
OptionSpec number(OptionSpec spec, std::optional<T> Options::* member, T least, T most, std::string_view unit = "") {
  spec.values = fmt::format("auto|{}..{}{}", least, most, unit);
  const auto read = [=](std::string_view text, T& value) {
    return scan(text, value) && value >= least && value <= most;
  };
  return optional_value(std::move(spec), member, read, [](T value) { return fmt::to_string(value); });
}

OptionSpec one_of(OptionSpec spec, std::optional<int> Options::* member, const std::vector<int>& allowed) {
  spec.values = fmt::format("auto|{}", fmt::join(allowed, "|"));
  const auto read = [=](std::string_view text, int& value) {
    return scan(text, value) && std::ranges::contains(allowed, value);
  };
  return optional_value(std::move(spec), member, read, [](int value) { return fmt::to_string(value); });
}

OptionSpec region(OptionSpec spec, std::optional<Region> Options::* member) {
  spec.values = "ROW COLUMN ROWS COLUMNS";
  spec.words = 4;
  const auto read = [](std::string_view text, Region& r) {
    std::string words(text);
    std::ranges::replace(words, ',', ' ');
    return scan(words, r.row, r.column, r.rows, r.columns) && r.row >= 0 && r.column >= 0 && r.rows > 0 &&
           r.columns > 0;
  };
  const auto write = [](Region r) { return fmt::format("{},{},{},{}", r.row, r.column, r.rows, r.columns); };
  return optional_value(std::move(spec), member, read, write);
}

OptionSpec frame_list(OptionSpec spec, std::vector<int> Options::* member) {
  spec.values = "none|FRAME,FRAME,...";
  spec.parse = [=](Options& options, std::string_view text) {
    std::string words(text == "none" ? "" : text);
    std::ranges::replace(words, ',', ' ');
    std::istringstream stream(words);
    std::vector<int> frames;
    while (!(stream >> std::ws).eof()) {
      if (!(stream >> frames.emplace_back()) || frames.back() < 0) return false;
    }
    options.*member = std::move(frames);
    return true;
  };
  spec.format = [=](const Options& options) {
    return (options.*member).empty() ? "none" : fmt::to_string(fmt::join(options.*member, ","));
  };
  return spec;
}

/// In powers of 1024, as schedulers and containers count.
OptionSpec byte_count(OptionSpec spec, std::optional<std::size_t> Options::* member) {
  spec.values = "auto|SIZE, as 800M or 4G";
  const auto read = [](std::string_view text, std::size_t& bytes) {
    double count = 0;
    std::string unit;
    if (!scan(text, count, unit)) return false;
    const std::size_t power = std::string_view("mgt").find(unit[0]);
    if (power == std::string_view::npos || (unit.size() > 1 && unit.substr(1) != "b" && unit.substr(1) != "ib"))
      return false;
    const double mebibytes = std::round(std::ldexp(count, 10 * int(power)));
    if (mebibytes < 1 || mebibytes > 1e9) return false;
    bytes = std::size_t(mebibytes) << 20;
    return true;
  };
  return optional_value(std::move(spec), member, read,
                        [](std::size_t bytes) { return fmt::format("{}M", bytes >> 20); });
}

/// `names` follow the order of the enumeration, or are those of false and true.
template <class Enum>
OptionSpec choice(OptionSpec spec, Enum Options::* member, const std::vector<std::string_view>& names) {
  spec.values = fmt::format("{}", fmt::join(names, "|"));
  spec.parse = [=](Options& options, std::string_view text) {
    const auto found = std::ranges::find(names, text);
    if (found != names.end()) options.*member = Enum(found - names.begin());
    return found != names.end();
  };
  spec.format = [=](const Options& options) { return std::string(names[int(options.*member)]); };
  return spec;
}

}  // namespace

void OptionSpec::set(Options& options, std::string_view text) const {
  if (!parse(options, lower_case(text))) throw Error(fmt::format("{} cannot be \"{}\"; give {}", key, text, values));
}

std::span<const OptionSpec> option_table() {
  static const std::vector<OptionSpec> table{
      choice({"device", "Where to compute; auto takes a GPU if there is one"}, &Options::device,
             {automatic, "cpu", "cuda"}),
      number({"iterations", "Sweeps over the LEDs; auto stops each tile when it has converged"}, &Options::iterations,
             1, 1000),
      number({"upsample", "Output pixels per camera pixel; auto follows the synthetic NA"}, &Options::upsample, 1, 16),
      region({"roi", "Solve only this region, in camera pixels"}, &Options::roi),
      number({"na", "The objective's numerical aperture, in place of the stack's"}, &Options::numerical_aperture, 0.005,
             1.7),
      choice({"calibrate", "Find the LEDs' true places and brightness, the NA and the focus from the frames"},
             &Options::calibrate, {"off", "on"}),
      number({"defocus", "Solve at this plane; auto finds the focus"}, &Options::defocus_um, -10'000.0, 10'000.0,
             " µm"),
      choice({"denoise", "Clean the frames first: camera faults, stray light, noise and drift"}, &Options::denoise,
             {"off", "on"}),
      frame_list({"leave-out", "Frames not to use, counted from 0"}, &Options::leave_out),
      byte_count({"memory", "The host memory to stay within; auto takes what is free", true}, &Options::memory_bytes),
      byte_count({"gpu-memory", "The GPU memory to stay within; auto takes what is free", true},
                 &Options::gpu_memory_bytes),
      choice({"refine", "Settle the smooth phase in extra sweeps, and refine it over the whole field", true},
             &Options::refine, {"off", "on"}),
      choice({"filter", "Damp the frequencies at which the result holds more noise than signal", true},
             &Options::filter, {"off", "on"}),
      choice({"flatten", "Take a smooth surface, fitted where there is no specimen, off the phase", true},
             &Options::flatten, {"off", "on"}),
      choice({"update", "The update rule: fpmkit's own, EPRY, or Gerchberg-Saxton with a fixed pupil", true},
             &Options::update, {"adaptive", "epry", "gs"}),
      one_of({"tile", "The side of a tile, in camera pixels", true}, &Options::tile, {64, 128, 256}),
      choice({"kernel", "auto fuses the update with its transforms where it can; staged runs them apart", true},
             &Options::kernel, {automatic, "staged"}),
      number({"shared-memory", "A cap on the GPU's shared memory per block", true}, &Options::shared_memory_kb, 1, 1024,
             " KB"),
  };
  return table;
}

}  // namespace fpmkit
