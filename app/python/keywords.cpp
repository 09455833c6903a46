#include "app/python/keywords.hpp"

#include <algorithm>

#include "app/pipeline/simulation_table.hpp"
#include "io/setup/quantity.hpp"

namespace fpmkit::python {
namespace {

constexpr Unit micrometres{"um", 1e-6}, mebibytes{"M", 1 << 20};

Keyword keyword_for(const OptionSpec& spec, Options& options) {
  const Unit unit = spec.values.ends_with("µm") ? micrometres : spec.values.contains("SIZE") ? mebibytes : Unit{};
  return {std::string(spec.key),
          std::string(spec.help),
          spec.values,
          {unit},
          [&spec, &options, unit](const std::string& text) { spec.set(options, lengths_in(unit, text)); }};
}

/// The example shows which numbers are lengths or times.
Keyword keyword_for(const SetupSpec& spec, Setup& setup) {
  std::vector<Unit> units;
  for (const std::string& word : split_value(std::string(spec.example))) {
    const std::string symbol = scan_quantity(word).value_or(TypedQuantity{}).unit;
    units.push_back(metres_per(symbol) ? Unit{"m"} : seconds_per(symbol) ? Unit{"s"} : Unit{});
  }
  return {std::string(spec.key), std::string(spec.help), fmt::format("as in \"{}\"", spec.example), units,
          [&spec, &setup](const std::string& text) {
            spec.check(text);
            setup[std::string(spec.key)] = text;
          }};
}

std::string hint_for(const Setting& setting) {
  const std::string& usual = setting.default_value;
  if (usual.empty() || setting.values.contains('|')) return setting.values;
  if (setting.unit.symbol.empty() || usual.starts_with("by ")) return "default: " + usual;
  return fmt::format("default: {} {}", usual, setting.unit.symbol);
}

Keyword keyword_for(const Setting& setting) {
  if (!setting.values.empty()) return {setting.key, setting.help, hint_for(setting), {setting.unit}, setting.set};
  return {setting.key, setting.help, "off|on", {Unit{}}, [setting](const std::string& text) {
            if (text != "on" && text != "off")
              throw Error(fmt::format("{} cannot be \"{}\"; give True or False", setting.key, text));
            if (text == "on") setting.set("");
          }};
}

}  // namespace

std::vector<Keyword> input_keywords(Input& input, Options& options) {
  std::vector<Keyword> keywords;
  keywords.reserve(setup_table().size() + option_table().size());
  for (const SetupSpec& spec : setup_table()) keywords.push_back(keyword_for(spec, input.setup));
  for (const OptionSpec& spec : option_table()) keywords.push_back(keyword_for(spec, options));
  return keywords;
}

std::vector<Keyword> simulation_keywords(SimulationJob& job) {
  std::vector keywords{keyword_for(*std::ranges::find(option_table(), "device", &OptionSpec::key), job.options)};
  for (const Setting& setting : simulation_table(job.settings)) keywords.push_back(keyword_for(setting));
  return keywords;
}

void apply_statements(const Statements& statements, const std::vector<Keyword>& keywords) {
  for (const auto& [key, text] : statements) {
    keywords.at(std::ranges::find(keywords, key, &Keyword::key) - keywords.begin()).set(text);
  }
}

}  // namespace fpmkit::python
