#include "benchmarks/table.hpp"

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

nlohmann::ordered_json sections = nlohmann::ordered_json::array();

}  // namespace

void print_heading(std::string_view text) {
  fmt::print("\n{}\n", text);
  sections.push_back({{"heading", text}, {"figures", nlohmann::ordered_json::array()}});
}

void print_figure(std::string_view name, double value, std::string_view unit, std::optional<Target> target) {
  fmt::print("  {:<58} {:>8.3g} {:<4}", name, value, unit);
  if (sections.empty()) throw std::logic_error("a figure needs a heading");
  auto& figures = sections.back()["figures"];
  figures.push_back({{"name", name}, {"value", value}, {"unit", unit}});
  if (target) {
    const bool upper = target->kind == Target::at_most, met = upper ? value <= target->bound : value >= target->bound;
    fmt::print(" {} the target of at {} {}", met ? "meets" : "MISSES", upper ? "most" : "least", target->bound);
    figures.back()[upper ? "at_most" : "at_least"] = target->bound;
  }
  fmt::print("\n");
  std::fflush(stdout);
}

void print_row(std::string_view name, std::span<const TableCell> cells) {
  auto& rows = sections.back()["rows"];
  if (rows.empty()) {
    fmt::print("  {:<50}", "");
    for (const TableCell& cell : cells) fmt::print("{:>10}", cell.column);
    fmt::print("\n");
  }
  fmt::print("  {:<50}", name);
  rows.push_back({{"name", name}});
  for (const auto& [column, value] : cells) {
    fmt::print("{:>10}", value ? fmt::format("{:.3g}", *value) : "");
    if (value) rows.back()[std::string(column)] = *value;
  }
  fmt::print("\n");
  std::fflush(stdout);
}

std::string figures_as_json() { return sections.dump(1) + "\n"; }

std::uint64_t bytes_under(const std::filesystem::path& path) {
  if (!is_directory(path)) return file_size(path);
  std::uint64_t total = 0;
  for (const std::filesystem::path& entry : std::filesystem::directory_iterator(path)) total += bytes_under(entry);
  return total;
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median_seconds(int runs, const std::function<void()>& work) {
  work();
  std::vector<double> seconds(runs);
  for (double& run : seconds) run = seconds_of(work);
  return median(seconds);
}

}  // namespace fpmkit
