#include "app/cli/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "app/pipeline/setting.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* bash_frame = R"(# Written by `fpmkit --completion bash`.
_fpmkit() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} flag=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  # Bash makes three words of --flag=value.
  [[ $flag == = ]] && flag=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $typed == = ]] && typed=
  ((COMP_CWORD == 1)) && words='{} --help --version'
  ((COMP_CWORD > 1)) && case "${{COMP_WORDS[1]}} $flag $typed" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -o default -F _fpmkit fpmkit
)";

constexpr const char* zsh_frame = R"(#compdef fpmkit
# Written by `fpmkit --completion zsh`.
local -a verbs=({})
if ((CURRENT == 2)); then
  _describe command verbs
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)";

std::vector<std::string> flags_of(const Argument& argument) {
  return argument.names.starts_with('-') ? split_value(argument.names) : std::vector<std::string>{};
}

/// The plain words among the alternatives of "auto|1..16|SIZE".
std::vector<std::string> choices_of(const Argument& argument) {
  std::vector<std::string> choices;
  if (!argument.values.contains('|')) return choices;
  std::istringstream alternatives(argument.values);
  for (std::string word; std::getline(alternatives, word, '|');) {
    if (word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos) choices.push_back(word);
  }
  return choices;
}

/// For use between single quotes, where zsh's completion gives the `special` characters a meaning.
std::string zsh_text(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.contains(letter)) escaped += '\\';
    escaped += letter == '\'' ? R"('\'')" : std::string(1, letter);
  }
  return escaped;
}

std::string zsh_flag(const std::string& flag, const Argument& argument) {
  const std::string help = zsh_text(argument.help, R"(\[])");
  if (argument.values.empty()) return fmt::format("'{}[{}]'", flag, help);
  const std::vector<std::string> choices = choices_of(argument);
  return fmt::format("'{}{}[{}]:{}:{}'", flag, flag.starts_with("--") ? "=" : "", help,
                     zsh_text(argument.values, R"(\:)"),
                     choices.empty() ? "_files" : fmt::format("({})", fmt::join(choices, " ")));
}

}  // namespace

std::string bash_completion(std::span<const Command::Usage> verbs) {
  std::string names, cases;
  for (const Command::Usage& verb : verbs) {
    names += verb.name + " ";
    std::string flags = "--help";
    for (const Argument& argument : verb.arguments) {
      const std::vector<std::string> choices = choices_of(argument);
      for (const std::string& flag : flags_of(argument)) {
        flags += " " + flag;
        if (!choices.empty())
          cases += fmt::format("    '{} {} '*) words='{}' ;;\n", verb.name, flag, fmt::join(choices, " "));
      }
    }
    cases += fmt::format("    '{} '*) [[ $typed == -* ]] && words='{}' ;;\n", verb.name, flags);
  }
  return fmt::format(bash_frame, names, cases);
}

std::string zsh_completion(std::span<const Command::Usage> verbs) {
  std::string names, cases;
  for (const Command::Usage& verb : verbs) {
    names += fmt::format("\n  '{}:{}'", verb.name, zsh_text(verb.summary, R"(\)"));
    cases += fmt::format("  {}) _arguments '--help[List the options]' '*:file:_files'", verb.name);
    for (const Argument& argument : verb.arguments) {
      for (const std::string& flag : flags_of(argument)) cases += " \\\n    " + zsh_flag(flag, argument);
    }
    cases += " ;;\n";
  }
  return fmt::format(zsh_frame, names, cases);
}

}  // namespace fpmkit::cli
