#pragma once

#include <span>

#include "app/cli/command.hpp"

namespace fpmkit::cli {

// Scripts that complete these verbs, their flags, and the words that a flag chooses between.
std::string bash_completion(std::span<const Command::Usage> verbs);
std::string zsh_completion(std::span<const Command::Usage> verbs);

}  // namespace fpmkit::cli
