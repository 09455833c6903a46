#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace fpmkit::cli {

struct Invocation {
  std::string program;
  std::vector<std::string> words;                  ///< from the program's own name on
  std::map<std::string, std::string> environment;  ///< on top of this process's
};

/// This program, as it was started.
Invocation own_invocation();

[[noreturn]] void replace_this_process(const Invocation& invocation);

/// A process that does not outlive this object, nor this program.
class ChildProcess {
 public:
  /// `output`, if given, becomes its standard output.
  explicit ChildProcess(const Invocation& invocation, int output = -1);
  ChildProcess(const ChildProcess&) = delete;
  ~ChildProcess();

  void wait();

 private:
  pid_t id_;
};

}  // namespace fpmkit::cli
