#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace fpmkit {

struct Target {
  enum Kind { at_most, at_least } kind = at_most;
  double bound = 0;
};

void print_heading(std::string_view text);
void print_figure(std::string_view name, double value, std::string_view unit, std::optional<Target> target = {});

struct TableCell {
  std::string_view column;
  std::optional<double> value;
};
/// A section's first row is headed by the columns' names.
void print_row(std::string_view name, std::span<const TableCell> cells);

/// All that was printed.
std::string figures_as_json();

/// Of a file, or of all in a folder.
std::uint64_t bytes_under(const std::filesystem::path& path);

double seconds_of(const std::function<void()>& work);
/// The median of so many runs, after one that is not counted.
double median_seconds(int runs, const std::function<void()>& work);

}  // namespace fpmkit
