#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace fpmkit {

struct Target {
  enum Kind { at_most, at_least } kind = at_most;
  double bound = 0;
};

void print_heading(std::string_view text);
void print_figure(std::string_view name, double value, std::string_view unit, std::optional<Target> target = {});
/// All that was printed.
std::string figures_as_json();

double seconds_of(const std::function<void()>& work);
/// The median of so many runs, after one that is not counted.
double median_seconds(int runs, const std::function<void()>& work);

}  // namespace fpmkit
