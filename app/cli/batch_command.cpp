#include <fmt/format.h>

#include <algorithm>

#include "app/cli/batch_arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/join_team.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/pipeline/batch/batch.hpp"
#include "gpu/runtime/gpu_list.hpp"

namespace fpmkit::cli {
namespace {

using Status = StackOutcome::Status;

constexpr const char* batch_examples = R"(  fpmkit batch plate/ -o results --calibrate-once --preview
  fpmkit batch night/t*.h5 -o results --time-lapse
  mpirun -n 8 --bind-to none fpmkit batch stacks.txt -o results --profile scope.toml)";

class BatchCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments{{.names = "INPUT",
                                     .help = "Stacks, folders to search for stacks, or .txt lists of either",
                                     .values = "PATH",
                                     .set = [this](const std::string& text) { job_.inputs.emplace_back(text); },
                                     .required = true,
                                     .repeated = true}};
    add_batch_arguments(arguments, job_.settings, quiet_);
    for (Argument argument :
         {count_argument("jobs", "Stacks in flight in a process [enough to fill the device]", 256,
                         job_.settings.most_jobs),
          count_argument("processes", "Processes on this machine [one for each GPU]", 64, processes_)}) {
      argument.group = "Advanced";
      arguments.push_back(std::move(argument));
    }
    return {"batch", "Reconstruct many stacks; run it again to finish what is left", batch_examples, arguments};
  }

  int run(const std::stop_token& stop) override {
    ProgressBar clock(true);
    const DeviceChoice device = job_.settings.processing.options.device;
    if (device != DeviceChoice::cpu) expect_many_streams();
    Membership membership = join_team(device, processes_.value_or(0));
    job_.team = membership.team;
    const std::vector<StackOutcome> outcomes =
        run_batch(job_, [this](const StackOutcome& outcome) { print_outcome(outcome, quiet_); }, stop);
    for (ChildProcess& process : membership.started) process.wait();

    const auto count = [&](Status status) { return std::ranges::count(outcomes, status, &StackOutcome::status); };
    if (!quiet_ && job_.team.rank == 0) {
      fmt::print("{} done, {} up to date and {} failed in {:.2f} s; see {}.csv\n", count(Status::done),
                 count(Status::skipped), count(Status::failed), clock.finish(),
                 (job_.settings.output_folder / summary_name).string());
    }
    return count(Status::failed) > 0 ? exit_failure : 0;
  }

 private:
  BatchJob job_;
  std::optional<int> processes_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_batch_command() { return std::make_unique<BatchCommand>(); }

}  // namespace fpmkit::cli
