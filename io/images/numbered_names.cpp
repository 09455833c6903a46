#include "io/images/numbered_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
constexpr std::size_t most_names = 6;

struct Number {
  double value = 0;
  std::size_t start = 0, digits = 0;
  bool follows_dash = false;
};

/// The texts and numbers that alternate in a name.
struct Name {
  explicit Name(const fs::path& path) : file(path) {
    std::string stem = lower_case(path.stem().string());
    if (stem.ends_with(".ome")) stem.resize(stem.size() - 4);
    for (std::size_t i = 0; i < stem.size(); ++i) {
      if (stem[i] < '0' || stem[i] > '9') {
        texts.back() += stem[i];
        continue;
      }
      if (numbers.empty() || numbers.back().start + numbers.back().digits != i) {
        numbers.push_back({.start = i, .follows_dash = texts.back().ends_with('-')});
        if (numbers.back().follows_dash) texts.back().pop_back();
        texts.emplace_back();
      }
      numbers.back().value = 10 * numbers.back().value + (stem[i] - '0');
      ++numbers.back().digits;
    }
  }

  bool operator<(const Name& other) const {
    for (std::size_t i = 0;; ++i) {
      if (texts[i] != other.texts[i]) return texts[i] < other.texts[i];
      if (i == numbers.size() || i == other.numbers.size()) break;
      if (numbers[i].value != other.numbers[i].value) return numbers[i].value < other.numbers[i].value;
    }
    return numbers.size() != other.numbers.size() ? numbers.size() < other.numbers.size() : file < other.file;
  }

  fs::path file;
  std::vector<std::string> texts{""};
  std::vector<Number> numbers;
};

/// One number of a series' pattern, in all its names.
struct Field {
  std::size_t index = 0;
  std::set<double> values;
  std::size_t fewest_digits = std::string::npos;

  double span() const { return *values.rbegin() - *values.begin(); }
};

/// Those that vary; none unless the names hold as many numbers. A dash that only some names of one pattern have
/// becomes a minus.
std::vector<Field> varying_fields(std::vector<Name>& names) {
  std::vector<Field> fields;
  const auto has_as_many = [&](const Name& name) { return name.numbers.size() == names[0].numbers.size(); };
  if (names.empty() || !std::ranges::all_of(names, has_as_many)) return {};
  const bool is_one_pattern =
      std::ranges::all_of(names, [&](const Name& name) { return name.texts == names[0].texts; });
  for (std::size_t i = 0; i < names[0].numbers.size(); ++i) {
    const bool is_signed =
        is_one_pattern && !std::ranges::all_of(names, [&](const Name& name) { return name.numbers[i].follows_dash; });
    Field field{i};
    for (Name& name : names) {
      Number& number = name.numbers[i];
      if (is_signed && number.follows_dash) number.value = -number.value;
      field.values.insert(number.value);
      field.fewest_digits = std::min(field.fewest_digits, number.digits);
    }
    if (field.values.size() > 1) fields.push_back(std::move(field));
  }
  return fields;
}

/// A counter has a value for each file, and hardly any to spare, unlike the milliseconds of a time stamp.
const Field* find_counter(const std::vector<Field>& fields, std::size_t count) {
  const auto counter = std::ranges::find_if(fields, [&](const Field& field) {
    return field.values.size() == count && field.span() < 1.25 * double(count) + 1;
  });
  return counter == fields.end() ? nullptr : &*counter;
}

fs::path renumbered(const Name& name, const Field& field, double value) {
  const Number& number = name.numbers[field.index];
  return name.file.filename().string().replace(number.start, number.digits,
                                               fmt::format("{:0{}.0f}", value, field.fewest_digits));
}

}  // namespace

std::string name_pattern(const fs::path& file) {
  std::string pattern;
  for (const std::string& text : Name(file).texts) pattern += text + '#';
  return pattern;
}

void sort_naturally(std::vector<fs::path>& files) {
  std::vector<Name> names(files.begin(), files.end());
  const std::vector<Field> fields = varying_fields(names);
  if (const Field* const counter = find_counter(fields, names.size())) {
    std::ranges::sort(names, {}, [&](const Name& name) { return name.numbers[counter->index].value; });
  } else {
    std::sort(names.begin(), names.end());
  }
  std::ranges::transform(names, files.begin(), &Name::file);
}

MissingNames find_missing_names(const std::vector<fs::path>& files) {
  std::vector<Name> names(files.begin(), files.end());
  const std::vector<Field> fields = varying_fields(names);
  const Field* const counter = find_counter(fields, names.size());
  if (!counter && fields.size() != 2) return {};
  // In names by row and column, each row is a series of its own.
  const Field& field = counter ? *counter : fields[1];
  const double first = *field.values.begin(), last = *field.values.rbegin();
  if (first < 0 || last > 1e15 || field.span() > 2.0 * double(names.size())) return {};
  MissingNames missing;
  const auto skip = [&](const Name& like, double from, double to) {
    for (auto value = std::int64_t(from); value < std::int64_t(to) && missing.skipped.size() < most_names; ++value) {
      if (counter || field.values.contains(double(value)))
        missing.skipped.push_back(renumbered(like, field, double(value)));
    }
  };
  const auto is_one_series = [&](std::size_t a, std::size_t b) {
    return a < names.size() && b < names.size() &&
           (counter || names[a].numbers[fields[0].index].value == names[b].numbers[fields[0].index].value);
  };
  for (std::size_t i = 0; i < names.size(); ++i) {
    const double value = names[i].numbers[field.index].value;
    if (i == 0 || !is_one_series(i - 1, i)) skip(names[i], first, value);
    skip(names[i], value + 1, is_one_series(i, i + 1) ? names[i + 1].numbers[field.index].value : last + 1);
  }
  if (counter && missing.skipped.empty()) {
    if (first > 0) missing.at_ends.push_back(renumbered(names.front(), field, first - 1));
    missing.at_ends.push_back(renumbered(names.back(), field, last + 1));
  }
  return missing;
}

}  // namespace fpmkit
