#include "app/cli/result_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "app/cli/arguments.hpp"
#include "app/pipeline/export_file.hpp"
#include "io/picture/colour_map.hpp"
#include "io/result/layout.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit::cli {
namespace {

Quantity quantity_named(const std::string& name) {
  for (const Quantity quantity : quantities) {
    if (lower_case(name) == name_of(quantity)) return quantity;
  }
  throw Error(fmt::format("show cannot be \"{}\"; give amplitude|phase", name));
}

}  // namespace

Argument result_argument(std::filesystem::path& output) {
  std::vector<std::string_view> extensions;
  for (const ExportFormat& format : export_formats()) extensions.push_back(format.extensions[0]);
  return output_argument(
      "FILE", fmt::format("Where to write; the extension chooses the format: {}", fmt::join(extensions, ", ")), output);
}

void add_export_arguments(std::vector<Argument>& arguments, ExportSettings& settings) {
  std::vector<std::string_view> maps;
  for (const ColourMap& map : colour_maps()) maps.push_back(map.name);
  const std::vector<Argument> own{
      {.names = "--show",
       .help = "What a PNG shows",
       .values = "amplitude|phase",
       .set = [&](const std::string& text) { settings.shown = quantity_named(text); },
       .default_value = name_of(settings.shown)},
      {.names = "--colour-map",
       .help = "A PNG's colours, unless it shows a colour result's amplitude",
       .values = fmt::to_string(fmt::join(maps, "|")),
       .set = [&](const std::string& text) { settings.colour_map = colour_map(lower_case(text)).name; },
       .default_value = settings.colour_map},
      {.names = "--no-scale-bar",
       .help = "Draw nothing over a PNG",
       .set = [&](const std::string&) { settings.scale_bar = false; }},
      switch_argument("--sharpen", "Sharpen pictures, without halos; stored values are not changed", settings.sharpen),
      switch_argument("--compress", "Write OME-TIFF or OME-Zarr later but smaller", settings.compress)};
  for (const Argument& argument : own) arguments.emplace_back(argument).group = "Output";
}

void print_written(const std::string& outputs, double seconds, std::span<const Fact> facts) {
  fmt::print("Wrote {} in {:.2f} s\n", outputs, seconds);
  std::string_view label;
  for (const Fact& fact : facts)
    fmt::print("  {:<11} {}\n", std::exchange(label, fact.label) == fact.label ? "" : fact.label, fact.text);
}

}  // namespace fpmkit::cli
