#include <fmt/format.h>

#include "app/cli/arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/pipeline/denoise_file.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* denoise_examples = "  fpmkit denoise stack.h5 -o clean.h5";

void print_summary(const DenoisingJob& job, const DenoisingSummary& summary, double seconds) {
  fmt::print("Wrote {} in {:.2f} s\n", job.output.string(), seconds);
  fmt::print("  device       {}\n", summary.device);
  fmt::print("  noise        {:.3g} counts in the darkest frames\n", summary.noise);
  fmt::print("  defects      {} hot or dead pixels\n", summary.defects);
  fmt::print("  stray light  levelled in {} of {} frames\n", summary.frames_with_stray_light, summary.frames);
  fmt::print("  filtered     {} of {} frames\n", summary.denoised_frames, summary.frames);
  if (summary.largest_drift_px > 0) fmt::print("  drift        up to {:.2f} pixels\n", summary.largest_drift_px);
  for (const std::string& note : summary.notes) fmt::print("  input        {}\n", note);
}

class DenoiseCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments{output_argument("CLEAN.h5", "Where to write the cleaned stack", job_.output),
                                    force_argument(job_.force), quiet_argument(quiet_)};
    add_solver_arguments(arguments, job_.options, {"device", "na"});
    add_input_arguments(arguments, job_.input);
    return {"denoise", "Clean a stack's frames, as reconstruct does first", denoise_examples, arguments};
  }

  int run(const std::stop_token& stop) override {
    ProgressBar bar(quiet_);
    const DenoisingSummary summary = denoise_file(job_, bar.progress(stop));
    const double seconds = bar.finish();
    if (!quiet_) print_summary(job_, summary, seconds);
    return 0;
  }

 private:
  DenoisingJob job_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_denoise_command() { return std::make_unique<DenoiseCommand>(); }

}  // namespace fpmkit::cli
