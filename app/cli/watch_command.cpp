#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "app/cli/batch_arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/pipeline/setting.hpp"
#include "app/pipeline/watch/watch.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* watch_examples = R"(  fpmkit watch camera/ -o results --profile scope.toml
  fpmkit watch night/ -o results --time-lapse --idle 3600)";

template <class Seconds>
Argument seconds_argument(const std::string& key, const std::string& help, Seconds& seconds) {
  const auto set = [key, &seconds](const std::string& text) {
    double value = 0;
    if (!parse_number(text, {"s"}, value) || value < 0)
      throw Error(fmt::format("{} cannot be \"{}\"; give a number of seconds", key, text));
    seconds = value;
  };
  return {.names = "--" + key, .help = help, .values = "SECONDS", .set = set};
}

class WatchCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments{
        {.names = "FOLDER",
         .help = "Where frames, stacks or folders of either arrive",
         .values = "PATH",
         .set = [this](const std::string& text) { job_.folder = text; },
         .required = true},
        count_argument("stacks", "End after so many stacks", 1'000'000, job_.stack_count),
        seconds_argument("idle", "End when nothing has arrived for so long", job_.idle_s),
        seconds_argument("settle", "Take files as whole once they stay unchanged for so long", job_.settle_s),
        seconds_argument("patience", "Report a stack that stays unfinished for so long", job_.patience_s)};
    arguments.back().default_value = fmt::to_string(job_.patience_s);
    add_batch_arguments(arguments, job_.settings, quiet_);
    return {"watch", "Reconstruct each stack as soon as the camera has saved it", watch_examples, arguments};
  }

  int run(const std::stop_token& stop) override {
    // A reader's lock would make the camera's program fail to open its own file again.
    ::setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
    const WatchEvents events{.on_outcome = [this](const StackOutcome& outcome) { print_outcome(outcome, quiet_); }};
    if (!quiet_ && is_directory(job_.folder)) fmt::print("Watching {}; Ctrl-C ends it\n", job_.folder.string());
    std::fflush(stdout);
    const std::vector<StackOutcome> outcomes = watch_folder(job_, events, {.stop = stop});
    return std::ranges::contains(outcomes, StackOutcome::Status::failed, &StackOutcome::status) ? exit_failure : 0;
  }

 private:
  WatchJob job_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_watch_command() { return std::make_unique<WatchCommand>(); }

}  // namespace fpmkit::cli
