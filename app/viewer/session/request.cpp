#include "app/viewer/session/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace fpmkit::viewer {

std::string name_of_data(const std::vector<std::filesystem::path>& paths) {
  const std::string first = input_name({paths});
  return paths.size() > 1 ? fmt::format("{} and {} more", first, paths.size() - 1) : first;
}

std::string common_stem(const std::vector<std::filesystem::path>& paths) {
  const auto stem_of = [](const std::filesystem::path& path) {
    return std::filesystem::path(input_name({{path}})).stem().string();
  };
  std::string stem = stem_of(paths.at(0));
  for (const std::filesystem::path& path : paths) {
    // Whole words are kept or dropped.
    while (!stem_of(path).starts_with(stem)) {
      const std::size_t gap = stem.find_last_of(" _-.");
      stem.resize(gap == std::string::npos ? 0 : gap);
    }
  }
  std::ranges::replace(stem, '.', '_');
  return stem.empty() ? "colour" : stem;
}

Options for_other_data(Options options) {
  options.roi.reset();
  options.numerical_aperture.reset();
  options.defocus_um.reset();
  options.leave_out.clear();
  return options;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return letter < 128 && (std::isalnum(letter) || std::string_view("+,-./:@_").contains(char(letter)));
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

std::string command_line(const Request& request, const std::filesystem::path& output) {
  std::string line = "fpmkit reconstruct";
  const auto add = [&](std::string_view key, const std::string& value) {
    // Apart from its flag, a value that starts with a dash could be taken for another flag.
    line += fmt::format(" --{}{}{}", key, value.starts_with('-') ? '=' : ' ', shell_word(value));
  };
  for (const std::filesystem::path& path : request.input.paths)
    line += fmt::format(" {}", shell_word(absolute(path).string()));
  add("output", output.string());
  if (request.input.profile) add("profile", request.input.profile->string());
  for (const auto& [key, value] : request.input.setup) add(key, value);
  for (const OptionSpec& option : option_table()) {
    const std::string value = option.format(request.processing.options);
    if (value != option.format({})) add(option.key, value);
  }
  if (request.processing.measure_resolution) line += " --measure-resolution";
  return line;
}

}  // namespace fpmkit::viewer
