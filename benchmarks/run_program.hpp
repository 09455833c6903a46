#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fpmkit {

/// A program that lies beside this one.
std::filesystem::path sibling_program(const char* name);

/// Discards the program's standard output, and returns its peak resident memory in bytes. Throws if it fails.
double run_program(std::string program, std::vector<std::string> arguments);

inline double run_fpmkit(std::vector<std::string> arguments) {
  return run_program(sibling_program("fpmkit"), std::move(arguments));
}

}  // namespace fpmkit
