#include <fmt/format.h>

#include "app/cli/arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/simulation_arguments.hpp"
#include "app/pipeline/simulate_file.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* simulate_examples = R"(  fpmkit simulate -o stack.h5
  fpmkit simulate -o cells.h5 --phantom cells --size 512 768 --leds 15 --seed 7
  fpmkit simulate -o hard.h5 --shift 1 -0.5 --rotation 2 --defocus 40 --photons 500)";

class SimulateCommand final : public Command {
 public:
  Usage usage() override {
    std::vector arguments{output_argument("STACK.h5", "Where to write the frames and the truth", job_.stack),
                          force_argument(job_.force), quiet_argument(quiet_)};
    add_solver_arguments(arguments, job_.options, {"device"});
    add_simulation_arguments(arguments, job_.settings);
    return {"simulate", "Make a stack from a phantom and a model of the microscope", simulate_examples, arguments};
  }

  int run(const std::stop_token& stop) override {
    ProgressBar bar(quiet_);
    const SimulationSummary summary = simulate_file(job_, bar.progress(stop));
    const double seconds = bar.finish();
    if (quiet_) return 0;
    fmt::print("Wrote {} in {:.2f} s\n  device      {}\n  size        {} frames of {} x {} pixels\n",
               job_.stack.string(), seconds, summary.device, summary.frame_count, job_.settings.frame.rows,
               job_.settings.frame.columns);
    return 0;
  }

 private:
  SimulationJob job_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_simulate_command() { return std::make_unique<SimulateCommand>(); }

}  // namespace fpmkit::cli
