#pragma once

#include <sys/types.h>

#include <string>

#include "tests/io/failures.hpp"
#include "tests/io/stack_file.hpp"

namespace fpmkit {

struct Outcome {
  int status = 0;  ///< the exit status, or minus the signal that killed it
  std::string output, errors;
};

/// The real program, run in a folder with no GPU in sight. `arguments`, `prelude` and `launcher` are shell text.
class Process {
 public:
  Process(const TemporaryFolder& folder, const std::string& arguments, const std::string& prelude = "true",
          const std::string& launcher = "");
  Process(const Process&) = delete;
  ~Process();

  bool is_running() const;
  void send(int signal) const;
  Outcome wait();

 private:
  TemporaryFolder streams_;
  pid_t id_ = 0;
};

using Names = std::set<std::string>;

/// Starts with a folder that holds a small simulated "stack.h5".
class ProgramTest : public testing::Test {
 protected:
  void SetUp() override { succeed("simulate -o stack.h5 --size 40 48 --leds 5"); }

  Outcome run(const std::string& arguments, const std::string& prelude = "true") const;
  /// Returns what it printed.
  std::string succeed(const std::string& arguments) const;
  /// Expects this exit status, no output and an unchanged list of files. Returns the message.
  std::string refusal(const std::string& arguments, int status = 1, const std::string& prelude = "true") const;

  TemporaryFolder folder;
};

}  // namespace fpmkit
