#include <fmt/format.h>

#include "app/cli/arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/pipeline/import_file.hpp"
#include "io/setup/led_list.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* import_examples =
    R"(  fpmkit import frames/ -o stack.h5 --wavelength 532nm --pixel 6.5um --magnification 4 --na 0.1 \
    --board 15x15 --pitch 4mm --height 70mm
  fpmkit import red.mat green.mat blue.mat -o colour.h5 --profile scope.toml)";

void print_summary(const ImportJob& job, const Capture& capture, double seconds) {
  fmt::print("Wrote {} in {:.2f} s\n", job.output.string(), seconds);
  for (const std::shared_ptr<const FrameSource>& channel : capture.channels) {
    const Microscope& microscope = channel->info().microscope;
    fmt::print("  {} frames of {} x {} pixels at {:.4g} nm\n", count_frames(microscope.leds), microscope.frame.rows,
               microscope.frame.columns, microscope.optics.wavelength_m * 1e9);
  }
  for (const std::string& note : capture.notes) fmt::print("  {}\n", note);
}

class ImportCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments{output_argument("STACK.h5", "Where to write the stack", job_.output),
                                    force_argument(job_.force), quiet_argument(quiet_)};
    add_solver_arguments(arguments, job_.options, {"na", "memory"});
    add_input_arguments(arguments, job_.input);
    return {"import", "Write frames and their geometry as one HDF5 stack in the exchange layout", import_examples,
            arguments};
  }

  int run(const std::stop_token& stop) override {
    ProgressBar bar(quiet_);
    const Capture capture = import_file(job_, bar.progress(stop));
    const double seconds = bar.finish();
    if (!quiet_) print_summary(job_, capture, seconds);
    return 0;
  }

 private:
  ImportJob job_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_import_command() { return std::make_unique<ImportCommand>(); }

}  // namespace fpmkit::cli
