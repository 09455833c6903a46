#include "tests/app/program.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace fpmkit {

Process::Process(const TemporaryFolder& folder, const std::string& arguments, const std::string& prelude,
                 const std::string& launcher) {
  std::string shell = "bash", flag = "-c";
  std::string script =
      fmt::format("cd '{0}' && exec >'{1}/output' 2>'{1}/errors' && {2} && CUDA_VISIBLE_DEVICES= exec {3} '{4}' {5}",
                  folder.path().string(), streams_.path().string(), prelude, launcher, FPMKIT_PROGRAM, arguments);
  const std::array<char*, 4> words{shell.data(), flag.data(), script.data(), nullptr};
  const int error = posix_spawnp(&id_, shell.c_str(), nullptr, nullptr, words.data(), environ);
  if (error != 0) throw std::system_error(error, std::generic_category(), shell);
}

Process::~Process() {
  if (id_ == 0) return;
  send(SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::is_running() const {
  siginfo_t change{};
  return waitid(P_PID, id_, &change, WEXITED | WNOHANG | WNOWAIT) == 0 && change.si_pid == 0;
}

void Process::send(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

Outcome Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(streams_ / "output"),
          read_file(streams_ / "errors")};
}

Outcome ProgramTest::run(const std::string& arguments, const std::string& prelude) const {
  return Process(folder, arguments, prelude).wait();
}

std::string ProgramTest::succeed(const std::string& arguments) const {
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, 0) << arguments;
  EXPECT_EQ(outcome.errors, "") << arguments;
  return outcome.output;
}

std::string ProgramTest::refusal(const std::string& arguments, int status, const std::string& prelude) const {
  const Names before = folder.names();
  const Outcome outcome = run(arguments, prelude);
  EXPECT_EQ(outcome.status, status) << arguments;
  EXPECT_EQ(outcome.output, "") << arguments;
  EXPECT_THAT(outcome.errors, testing::StartsWith("fpmkit: ")) << arguments;
  EXPECT_EQ(folder.names(), before) << arguments;
  return outcome.errors;
}

}  // namespace fpmkit
