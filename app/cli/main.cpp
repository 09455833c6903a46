#include <array>
#include <cstdio>
#include <cstdlib>

#include "app/cli/command_line.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/interrupts.hpp"
#include "app/pipeline/failure.hpp"

namespace fpmkit::cli {
namespace {

int run(std::vector<std::string> words) {
  const std::array commands{make_reconstruct_command(), make_batch_command(),     make_watch_command(),
                            make_export_command(),      make_calibrate_command(), make_denoise_command(),
                            make_inspect_command(),     make_import_command(),    make_simulate_command()};
  Command* const command = parse_command_line(commands, std::move(words));
  return command ? command->run(stop_on_interrupt()) : 0;
}

int fail(const std::exception& failure, int exit_status) {
  std::fprintf(stderr, "fpmkit: %s\n", explain_failure(failure));
  return exit_status;
}

/// oneTBB's workers start one another, and nothing can catch the exception of one that fails to.
[[noreturn]] void fail_on_another_thread() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::exception& failure) {
    std::_Exit(fail(failure, exit_failure));
  }
  std::abort();
}

}  // namespace
}  // namespace fpmkit::cli

int main(int count, char** words) {
  using namespace fpmkit::cli;
  std::set_terminate(fail_on_another_thread);
  try {
    return run({words + 1, words + count});
  } catch (const UsageError& failure) {
    return fail(failure, exit_bad_usage);
  } catch (const fpmkit::Cancelled& failure) {
    return fail(failure, interrupted_exit_status());
  } catch (const std::exception& failure) {
    return fail(failure, exit_failure);
  }
}
