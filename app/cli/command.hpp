#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

// Commands are declared as values, so that only one file pays for compiling CLI11.

namespace fpmkit::cli {

struct Argument {
  std::string names;  ///< "-o,--output"; a name without dashes is positional
  std::string help;
  std::string values;  ///< what it takes; empty for a switch
  std::function<void(const std::string&)> set;
  std::string default_value;
  int words = 1;  ///< several words reach `set` as one text
  bool required = false;
  std::string group = "Options";
  bool repeated = false;  ///< a positional argument that takes any number of words, which reach `set` one by one
};

/// A verb. Its arguments write into the object, and `run` acts on them.
class Command {
 public:
  struct Usage {
    std::string name, summary, examples;
    std::vector<Argument> arguments;
  };

  virtual ~Command() = default;
  virtual Usage usage() = 0;
  /// Returns the exit status.
  virtual int run(const std::stop_token& stop) = 0;
};

inline constexpr int exit_failure = 1, exit_bad_usage = 2, exit_cannot_work = 3;

}  // namespace fpmkit::cli
