#include "app/pipeline/setting.hpp"

#include "io/setup/quantity.hpp"

namespace fpmkit {

std::string lengths_in(Unit unit, const std::string& text) try {
  if (!metres_per(unit.symbol)) return text;
  std::vector<double> numbers;
  for (const auto& [number, symbol] : parse_quantities(text)) {
    const std::optional<double> size_m = symbol.empty() ? unit.size : metres_per(symbol);
    if (!size_m) return text;
    numbers.push_back(number * *size_m / unit.size);
  }
  return fmt::format("{:.15g}", fmt::join(numbers, " "));
} catch (const Error&) {
  return text;
}

}  // namespace fpmkit
