#include "benchmarks/run_program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reconstruction/core/error.hpp"

namespace fpmkit {

std::filesystem::path sibling_program(const char* name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

double run_program(std::string program, std::vector<std::string> arguments) {
  std::vector<char*> words{program.data()};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  // A child of posix_spawn would inherit this program's own peak.
  const pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    _exit(execv(words[0], words.data()));
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
    throw Error(fmt::format("{} {} failed", program, fmt::join(arguments, " ")));
  return 1024.0 * double(usage.ru_maxrss);
}

}  // namespace fpmkit
