#include "app/cli/child_process.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "io/descriptor.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit::cli {
namespace {

/// Made before a fork, after which nothing may be allocated.
class Prepared {
 public:
  explicit Prepared(Invocation invocation) : invocation_(std::move(invocation)) {
    for (const auto& [name, value] : invocation_.environment) settings_.push_back((name + '=').append(value));
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string setting = *entry;
      if (!invocation_.environment.contains(setting.substr(0, setting.find('=')))) settings_.push_back(setting);
    }
    for (std::string& word : invocation_.words) words_.push_back(word.data());
    for (std::string& setting : settings_) environment_.push_back(setting.data());
    words_.push_back(nullptr);
    environment_.push_back(nullptr);
  }

  /// Returns only if it fails.
  void execute() const {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execve(invocation_.program.c_str(), words_.data(), environment_.data());
  }

 private:
  Invocation invocation_;
  std::vector<std::string> settings_;
  std::vector<char*> words_, environment_;
};

[[noreturn]] void fail_to_start(const Invocation& invocation) {
  throw Error("cannot start " + invocation.program + ": " + errno_text(errno));
}

}  // namespace

Invocation own_invocation() {
  Invocation invocation{std::filesystem::read_symlink("/proc/self/exe")};
  std::ifstream words("/proc/self/cmdline");
  for (std::string word; std::getline(words, word, '\0');) invocation.words.push_back(word);
  return invocation;
}

void replace_this_process(const Invocation& invocation) {
  Prepared(invocation).execute();
  fail_to_start(invocation);
}

ChildProcess::ChildProcess(const Invocation& invocation, int output) {
  const Prepared prepared(invocation);
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0) fail_to_start(invocation);
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (output >= 0) dup2(output, STDOUT_FILENO);
  if (getppid() == parent) prepared.execute();
  _exit(127);
}

ChildProcess::~ChildProcess() {
  if (id_ > 0) kill(id_, SIGTERM);
  wait();
}

void ChildProcess::wait() {
  if (id_ > 0) waitpid(std::exchange(id_, 0), nullptr, 0);
}

}  // namespace fpmkit::cli
