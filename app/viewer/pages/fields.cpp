#include "app/viewer/pages/fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/widgets/controls.hpp"

namespace fpmkit::viewer {
namespace {

/// Empty unless the option accepts each of its listed values as it is written.
std::vector<std::string> choices_of(const OptionSpec& option) {
  std::vector<std::string> choices;
  for (const QString& value : text_of(option.values).split('|')) {
    if (Options trial; !option.parse(trial, choices.emplace_back(value.toStdString()))) return {};
  }
  return choices;
}

Field option_field(Session& session, const OptionSpec& option) {
  Field field{.key = std::string(option.key),
              .help = fmt::format("{}\n--{} {}", option.help, option.key, option.values),
              .advanced = option.advanced,
              .choices = choices_of(option)};
  const bool is_range = option.values.contains("..");
  if (const std::size_t space = option.values.rfind(' '); is_range && space != std::string::npos)
    field.unit = option.values.substr(space + 1);
  std::string fallback = option.format({});
  field.hint = [hint = option.key == "roi" ? "whole field" : fallback] { return hint; };
  field.get = [&session, &option, fallback, is_free = field.choices.empty()] {
    std::string value =
        option.format(session.has_only_result() ? session.result()->report().settings : session.options());
    if (is_free && value == fallback) value.clear();
    return value;
  };
  field.set = [&session, &option, fallback](const std::string& text) {
    Options options = session.options();
    option.set(options, text.empty() ? fallback : text);
    session.set_options(options);
  };
  return field;
}

/// What the file or the profile says, else an example.
std::string hint_for(const DataSet& data, std::string_view key, std::string_view example) {
  const Setup* const known = data.incomplete ? &data.incomplete->known : data.capture ? &data.capture->setup : nullptr;
  if (const auto text = known ? stated(*known, key) : std::nullopt) return std::string(text->substr(0, 100));
  if (!data.capture || setup_spec(key).advanced) return fmt::format("e.g. {}", example);
  const Microscope& microscope = data.microscope();
  const Optics& optics = microscope.optics;
  std::string wavelengths;
  for (const auto& channel : data.capture->channels)
    wavelengths +=
        fmt::format("{}{:.4g}", wavelengths.empty() ? "" : ", ", channel->info().microscope.optics.wavelength_m * 1e9);
  if (key == "wavelength") return wavelengths + " nm";
  if (key == "pixel") return fmt::format("{:.4g} µm", optics.camera_pixel_m * 1e6);
  if (key == "magnification") return fmt::format("{:.4g}", optics.magnification);
  if (key == "height") return fmt::format("{:.4g} mm", board_height_m(microscope) * 1e3);
  if (key == "na" && optics.numerical_aperture > 0) return fmt::format("{:.4g}", optics.numerical_aperture);
  return key == "na" ? "found by calibration" : "as in the data";
}

}  // namespace

std::vector<Field> option_fields(Session& session) {
  std::vector<Field> fields;
  for (const OptionSpec& option : option_table()) {
    if (option.key != "na") fields.push_back(option_field(session, option));
  }
  return fields;
}

std::vector<Field> setup_fields(Session& session) {
  std::vector<Field> fields{option_field(session, *std::ranges::find(option_table(), "na", &OptionSpec::key))};
  fields[0].hint = [&session] { return hint_for(session.data(), "na", "0.1"); };
  for (const SetupSpec& spec : setup_table()) {
    Field& field = fields.emplace_back(Field{.key = std::string(spec.key),
                                             .help = fmt::format("{}\n--{} {}", spec.help, spec.key, spec.example),
                                             .advanced = spec.advanced,
                                             .choices = spec.choices,
                                             .names_file = spec.names_file});
    // A bare length is read in its example's unit.
    for (const auto& [typed, shown] : {std::pair("nm", "nm"), {"um", "µm"}, {"mm", "mm"}}) {
      if (spec.example.ends_with(typed)) field.unit = shown;
    }
    if (!field.choices.empty()) field.choices.insert(field.choices.begin(), "");
    field.hint = [&session, &spec] { return hint_for(session.data(), spec.key, spec.example); };
    field.get = [&session, &spec] { return std::string(stated(session.data().input.setup, spec.key).value_or("")); };
    field.set = [&session, &spec](const std::string& text) {
      if (!text.empty()) spec.check(text);
      // A copied command line must work from any folder.
      session.state(std::string(spec.key),
                    spec.names_file && !text.empty() ? typed_path(text_of(text)).string() : text);
    };
  }
  return fields;
}

}  // namespace fpmkit::viewer
