#include "io/profile_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <toml++/toml.h>
#include <algorithm>
#include <functional>
#include <numbers>
#include <sstream>
#include <utility>

#include "io/pixels/raw_file.hpp"
#include "io/setup/led_list.hpp"
#include "reconstruction/core/error.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

constexpr double mm = 1e-3, degree = std::numbers::pi / 180, percent = 1e-2;

/// One key: its numbers in the file's unit, and their range.
struct Key {
  std::string table, name;
  std::function<std::vector<double>(const Profile&)> get;
  std::function<void(Profile&, std::span<const double>)> set;
  double least = 0, most = 0;
  int count = 1;  ///< 0 for any
  int group = 1;  ///< numbers that belong together, written as an inner list
  bool is_switch = false;
};

Key flag(const char* name, bool Orientation::* member) {
  return {"board",
          name,
          [=](const Profile& p) { return std::vector{double(p.orientation.*member)}; },
          [=](Profile& p, std::span<const double> v) { p.orientation.*member = v[0] != 0; },
          0,
          1,
          1,
          1,
          true};
}

Key number(const char* table, const char* name, double Pose::* member, double unit, double least, double most) {
  return {table,
          name,
          [=](const Profile& p) { return std::vector{p.pose.*member / unit}; },
          [=](Profile& p, std::span<const double> v) { p.pose.*member = v[0] * unit; },
          least,
          most};
}

Key pair(const char* name, Point Pose::* member, double unit, double most) {
  return {"board",
          name,
          [=](const Profile& p) { return std::vector{(p.pose.*member).row / unit, (p.pose.*member).column / unit}; },
          [=](Profile& p, std::span<const double> v) { p.pose.*member = {v[0] * unit, v[1] * unit}; },
          -most,
          most,
          2};
}

Key pupil(const char* name, int monomial) {
  const auto get = [=](const Profile& p) {
    const auto& terms = p.pupil.coefficients[monomial].phase_rad;
    const bool unused = std::ranges::all_of(terms, [](float term) { return std::abs(term) < 1e-9; });
    return unused ? std::vector<double>{} : std::vector<double>(std::begin(terms), std::end(terms));
  };
  const auto set = [=](Profile& p, std::span<const double> v) {
    if (v.size() > PupilModel::terms) throw Error(fmt::format("it has more than {} terms", PupilModel::terms));
    std::ranges::copy(v, p.pupil.coefficients[monomial].phase_rad);
  };
  return {"pupil", name, get, set, -1e6, 1e6, 0};
}

std::vector<double> offsets_mm(const Profile& profile) {
  std::vector<double> values;
  for (const Point offset : profile.led_offsets_m) values.insert(values.end(), {offset.row / mm, offset.column / mm});
  return values;
}

void set_offsets_mm(Profile& profile, std::span<const double> values) {
  if (values.size() % 2 != 0) throw Error("it needs a row and a column for each LED");
  for (std::size_t i = 0; i < values.size(); i += 2)
    profile.led_offsets_m.push_back({values[i] * mm, values[i + 1] * mm});
}

std::vector<Key> keys() {
  return {flag("transposed", &Orientation::transposed),
          flag("rows_reversed", &Orientation::rows_reversed),
          flag("columns_reversed", &Orientation::columns_reversed),
          number("board", "rotation_deg", &Pose::rotation_rad, degree, -360, 360),
          pair("tilt_deg", &Pose::tilt_rad, degree, 15),
          pair("shift_mm", &Pose::shift_m, mm, 200),
          number("board", "height_change_percent", &Pose::height_change, percent, -50, 100),
          number("objective", "numerical_aperture", &Pose::numerical_aperture, 1, 0.005, 1.7),
          number("objective", "field_curvature_per_m", &Pose::field_curvature_per_m, 1, -1e3, 1e3),
          {"camera", "response_exponent", [](const Profile& p) { return std::vector{p.response_exponent}; },
           [](Profile& p, std::span<const double> v) { p.response_exponent = v[0]; }, 0.25, 4},
          pupil("zernike_rad", 0),
          pupil("per_row_mm", 1),
          pupil("per_column_mm", 2),
          pupil("per_row_mm2", 3),
          pupil("per_row_column_mm2", 4),
          pupil("per_column_mm2", 5),
          {"leds", "brightness", [](const Profile& p) { return p.brightness; },
           [](Profile& p, std::span<const double> v) { p.brightness.assign(v.begin(), v.end()); }, 1e-3, 1e3, 0},
          {"leds", "offsets_mm", offsets_mm, set_offsets_mm, -50, 50, 0, 2}};
}

std::string value_text(const Key& key, std::span<const double> values) {
  if (key.is_switch) return values[0] != 0 ? "true" : "false";
  if (key.count == 1) return fmt::format("{:.7g}", values[0]);
  if (key.count > 0) return fmt::format("[{:.7g}]", fmt::join(values, ", "));
  std::string text = "[";
  for (std::size_t i = 0; i < values.size(); i += key.group) {
    const std::string entry = fmt::format("{:.6g}", fmt::join(values.subspan(i, key.group), ", "));
    text += (i % 8 == 0 ? "\n  " : " ") + (key.group > 1 ? "[" + entry + "]" : entry) + ",";
  }
  return text + "\n]";
}

void gather_numbers(const toml::node& node, const Key& key, std::vector<double>& values) {
  if (const toml::array* const list = node.as_array()) {
    for (const toml::node& element : *list) gather_numbers(element, key, values);
    return;
  }
  if (key.is_switch ? !node.is_boolean() : !node.is_number()) {
    throw Error(key.is_switch ? "it must be true or false, without quotes"
                              : "it must hold numbers, without quotes or units");
  }
  values.push_back(key.is_switch ? double(node.value_or(false)) : node.value_or(0.0));
  if (std::isnan(values.back()) || values.back() < key.least || values.back() > key.most) {
    throw Error(fmt::format("{} is outside {} to {}; check its unit", values.back(), key.least, key.most));
  }
}

void read_key(std::span<const Key> known, const std::string& table, const std::string& name, const toml::node& node,
              Profile& profile) try {
  const auto key = std::ranges::find_if(known, [&](const Key& k) { return k.table == table && k.name == name; });
  if (key == known.end()) {
    std::vector<std::string> names;
    for (const Key& k : known) names.push_back(k.table + "." + k.name);
    throw Error(fmt::format("there is no such key; the keys are {}", fmt::join(names, ", ")));
  }
  std::vector<double> values;
  gather_numbers(node, *key, values);
  if (key->count > 0 && std::ssize(values) != key->count)
    throw Error(fmt::format("it needs {} value(s), not {}", key->count, values.size()));
  key->set(profile, values);
} catch (const Error& failure) {
  throw Error(fmt::format("line {}, {}.{}: {}", node.source().begin.line, table, name, failure.what()));
}

/// As it would be typed after a flag.
std::string statement_of(const toml::node& node) {
  if (const toml::array* const list = node.as_array()) {
    std::vector<std::string> parts;
    for (const toml::node& element : *list) parts.push_back(statement_of(element));
    return fmt::to_string(fmt::join(parts, ", "));
  }
  if (node.is_number()) return fmt::to_string(node.value_or(0.0));
  if (!node.is_string()) throw Error("it must hold a number, or text in quotes");
  return node.value_or(std::string());
}

void read_statement(const std::string& key, const toml::node& node, Setup& setup) try {
  if (setup.contains(key)) throw Error("it is stated twice; keep one");
  setup[key] = statement_of(node);
  overlaid({}, setup);
} catch (const Error& failure) {
  throw Error(fmt::format("line {}, setup.{}: {}", node.source().begin.line, key, failure.what()));
}

}  // namespace

std::string setup_text(const Setup& setup) {
  std::string text = "[setup]\n";
  const auto add = [&](std::string_view key) {
    const auto found = setup.find(key);
    if (found == setup.end()) return;
    // TOML drops the first newline of a text that has several lines.
    const std::string opened = (is_inline_list(found->second) ? "\n" : "") + found->second;
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value<std::string>(opened), toml::format_flags::allow_multi_line_strings |
                                                                         toml::format_flags::allow_unicode_strings);
    text += fmt::format("{} = {}\n", key, quoted.str());
  };
  add(aperture_key);
  for (const SetupSpec& spec : setup_table()) add(spec.key);
  return text;
}

void write_profile(OutputFile output, const Calibration& calibration, const Setup& setup) {
  std::string text = "# An fpmkit instrument profile: how the microscope differs from what its stacks state.\n";
  for (std::string note : calibration.notes) {
    std::ranges::replace_if(note, [](unsigned char c) { return c < ' '; }, ' ');
    text += "#   " + note + "\n";
  }
  text += fmt::format("# Pairs are (row, column), and ± is one standard deviation.\nformat_version = {}\n",
                      profile_format_version);
  if (!setup.empty()) text += fmt::format("\n{}", setup_text(setup));
  std::string table;
  for (const Key& key : keys()) {
    const std::vector<double> values = key.get(calibration.profile),
                              errors = key.get({.pose = calibration.uncertainty, .response_exponent = 0});
    if (values.empty()) continue;
    if (std::exchange(table, key.table) != key.table) text += "\n[" + table + "]\n";
    const bool uncertain = !errors.empty() && errors[0] > 0;
    text += key.name + " = " + value_text(key, values) +
            (uncertain ? fmt::format("  # ± {:.2g}\n", fmt::join(errors, ", ")) : "\n");
  }
  output.write(0, std::as_bytes(std::span(text)));
  output.commit();
}

ProfileFile parse_profile(std::string_view text) try {
  const std::vector<Key> known = keys();
  ProfileFile contents;
  const auto read = [&](const std::string& table, const std::string& name, const toml::node& node) {
    if (table == "setup" || table.empty()) return read_statement(name, node, contents.setup);
    read_key(known, table, name, node, contents.calibration ? *contents.calibration : contents.calibration.emplace());
  };
  for (const toml::table file = toml::parse(text); const auto& [table, node] : file) {
    if (const toml::table* const entries = node.as_table()) {
      for (const auto& [name, value] : *entries) read(lower_case(table), lower_case(name), value);
    } else if (lower_case(table) != "format_version") {
      read("", lower_case(table), node);
    } else if (node.value_or(0) != profile_format_version) {
      throw Error(
          fmt::format("its format_version is not {}; use a newer fpmkit, or calibrate again", profile_format_version));
    }
  }
  return contents;
} catch (const toml::parse_error& failure) {
  throw Error(fmt::format("line {} is not TOML in UTF-8 ({}); text and numbers with units go in quotes",
                          failure.source().begin.line, failure.description()));
}

std::optional<std::filesystem::path> name_within(const std::filesystem::path& profile,
                                                 const std::filesystem::path& file) {
  std::error_code unreachable;
  const std::filesystem::path name = relative(file, absolute(profile).parent_path(), unreachable);
  return name.empty() || *name.begin() == ".." ? std::nullopt : std::optional(name);
}

ProfileFile read_profile_file(const std::filesystem::path& path) try {
  ProfileFile contents = parse_profile(RawFile(path).text());
  for (auto& [key, text] : contents.setup) {
    if (!setup_spec(key).names_file || text.empty() || (key == "leds" && is_inline_list(text))) continue;
    text = path.parent_path() / text;
    if (name_within(path, std::filesystem::absolute(text))) continue;
    throw Error(
        fmt::format("setup.{0} leads out of the profile's folder; move that file into it, or give it with --{0}", key));
  }
  return contents;
} catch (const Error& failure) {
  throw Error(fmt::format("cannot read the profile {}: {}", path.string(), failure.what()));
}

Profile read_profile(const std::filesystem::path& path) {
  return read_profile_file(path).calibration.value_or(Profile{});
}

}  // namespace fpmkit
