#pragma once

#include <string>

#include "app/pipeline/process_capture.hpp"

namespace fpmkit::viewer {

/// All that decides a result.
struct Request {
  Input input;
  Processing processing;
};

/// Less what was chosen for one stack.
Options for_other_data(Options options);

/// A word that a POSIX shell reads back as this text.
std::string shell_word(std::string_view text);

/// The `fpmkit reconstruct` command that gives the same result. It leaves out options that are at their defaults.
std::string command_line(const Request& request, const std::filesystem::path& output);

}  // namespace fpmkit::viewer
