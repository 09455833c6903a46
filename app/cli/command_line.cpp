#include "app/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <filesystem>

#include "app/cli/completion.hpp"
#include "app/pipeline/setting.hpp"
#include "io/setup/quantity.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit::cli {
namespace {

constexpr int help_column = 38;
constexpr const char* overview = R"(Examples:
  fpmkit simulate -o stack.h5
  fpmkit inspect stack.h5
  fpmkit reconstruct stack.h5 -o result.h5 --preview result.png

"fpmkit COMMAND --help" lists a command's options.)";

bool starts_as_number(const std::string& word) {
  const std::size_t start = word.find_first_not_of("+-.");
  return start != std::string::npos && word[start] >= '0' && word[start] <= '9';
}

bool is_flag(const std::string& word) { return word.starts_with('-') && !starts_as_number(word); }

/// As in `--pitch 4 mm`. An input may be a folder named "in".
bool is_unit(const std::string& word) {
  std::error_code ignored;
  return (metres_per(plain_text(word)) || seconds_per(word)) && !std::filesystem::exists(word, ignored);
}

/// Makes one word of a value that was typed as several. A flag that took a varying number would swallow the input.
void join_value(std::vector<std::string>& words, const Argument& argument) {
  for (std::size_t value = 1; value < words.size(); ++value) {
    if (words[value - 1] != argument.names || !starts_as_number(words[value])) continue;
    const auto is_short = [&] { return std::ssize(split_value(words[value])) < argument.words; };
    while (value + 1 < words.size() && (is_short() ? !is_flag(words[value + 1]) : is_unit(words[value + 1]))) {
      words[value] += " " + words[value + 1];
      words.erase(words.begin() + std::ptrdiff_t(value) + 1);
    }
  }
}

void declare(CLI::App& verb, const Argument& argument) {
  if (argument.values.empty()) {
    verb.add_flag_callback(argument.names, [set = argument.set] { set(""); }, argument.help)->group(argument.group);
    return;
  }
  if (argument.repeated) {
    const auto set_each = [set = argument.set](const std::vector<std::string>& all) {
      std::ranges::for_each(all, set);
    };
    verb.add_option_function<std::vector<std::string>>(argument.names, set_each, argument.help)
        ->type_name(argument.values)
        ->required(argument.required);
    return;
  }
  const std::string default_note = argument.default_value.empty() ? "" : " [" + argument.default_value + "]";
  verb.add_option_function<std::string>(argument.names, argument.set, argument.help + default_note)
      ->type_name(argument.values)
      ->required(argument.required)
      ->multi_option_policy(argument.required ? CLI::MultiOptionPolicy::Throw : CLI::MultiOptionPolicy::TakeLast)
      ->group(argument.group);
}

}  // namespace

Command* parse_command_line(std::span<const std::unique_ptr<Command>> commands, std::vector<std::string> words) {
  CLI::App app("Fourier ptychographic microscopy: from frames lit by an LED board to amplitude and phase.", "fpmkit");
  app.set_version_flag("--version", fmt::format("fpmkit {}", program_version()), "Print the version and exit");
  std::string shell;
  app.add_option("--completion", shell, "Print a shell's completion script and exit")
      ->check(CLI::IsMember({"bash", "zsh"}).description(""))
      ->type_name("bash|zsh");
  app.require_subcommand(0, 1)->group("Commands")->footer(overview);
  app.get_formatter()->column_width(help_column);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");

  Command* chosen = nullptr;
  std::vector<Command::Usage> usages;
  for (const std::unique_ptr<Command>& command : commands) {
    const Command::Usage& usage = usages.emplace_back(command->usage());
    CLI::App& verb = *app.add_subcommand(usage.name, usage.summary)->footer("Examples:\n" + usage.examples);
    verb.callback([&chosen, &command] { chosen = command.get(); });
    for (const Argument& argument : usage.arguments) {
      declare(verb, argument);
      join_value(words, argument);
    }
  }

  try {
    std::ranges::reverse(words);  // CLI11 takes them from the back
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const std::runtime_error& error) {
    const std::vector<CLI::App*> verbs = app.get_subcommands();
    throw UsageError(
        fmt::format("{} (see \"fpmkit {}--help\")", error.what(), verbs.empty() ? "" : verbs[0]->get_name() + " "));
  }
  if (!shell.empty()) {
    fmt::print("{}", shell == "bash" ? bash_completion(usages) : zsh_completion(usages));
    return nullptr;
  }
  if (!chosen) throw UsageError("name a command\n\n" + app.help());
  return chosen;
}

}  // namespace fpmkit::cli
