#pragma once

#include <string>

#include "app/pipeline/process_capture.hpp"

namespace fpmkit::viewer {

/// All that decides a result.
struct Request {
  Input input;
  Processing processing;
};

/// For titles and lists.
std::string name_of_data(const std::vector<std::filesystem::path>& paths);

/// What the names of these inputs have in common, to name outputs by. It has no dot that could be taken for an
/// extension's.
std::string common_stem(const std::vector<std::filesystem::path>& paths);

/// Less what was chosen for one stack.
Options for_other_data(Options options);

/// A word that a POSIX shell reads back as this text.
std::string shell_word(std::string_view text);

/// The `fpmkit reconstruct` command that gives the same result. It leaves out options that are at their defaults.
std::string command_line(const Request& request, const std::filesystem::path& output);

}  // namespace fpmkit::viewer
