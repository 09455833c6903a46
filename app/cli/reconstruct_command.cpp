#include <fmt/format.h>

#include <utility>

#include "app/cli/arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/pipeline/reconstruct_file.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* examples = R"(  fpmkit reconstruct stack.h5 -o result.h5 --preview result.png
  fpmkit reconstruct stack.h5 -o corner.h5 --roi 0 0 256 256 --iterations 30 --device cpu)";

void print_summary(const ReconstructionJob& job, const Report& report, double seconds) {
  const double wavelength_um = report.optics.wavelength_m * 1e6, na = report.optics.numerical_aperture;
  fmt::print("Wrote {}{} in {:.2f} s\n", job.result.string(), job.preview ? " and " + job.preview->string() : "",
             seconds);
  fmt::print("  device      {}\n", report.device);
  fmt::print("  size        {} x {} pixels of {:.3g} µm\n", report.extent.rows, report.extent.columns,
             report.pixel_size_m * 1e6);
  fmt::print("  resolution  {:.3g} µm period at a synthetic NA of {:.3g} (the objective alone: {:.3g} µm at {:.3g})\n",
             wavelength_um / report.synthetic_na, report.synthetic_na, wavelength_um / na, na);
  if (const auto period_m = report.evidence.resolution_m)
    fmt::print("  measured    {:.3g} µm period, by ring correlation\n", *period_m * 1e6);
  fmt::print("  sweeps      {}\n", report.residual_per_sweep.size());
  fmt::print("  residual    {:.3g}\n", report.residual_per_sweep.back());
  if (!report.evidence.calibration) return;
  const char* label = "calibration";
  for (const std::string& note : report.evidence.calibration->notes)
    fmt::print("  {:<11} {}\n", std::exchange(label, ""), note);
}

class ReconstructCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments{
        input_argument(job_.input.paths.emplace_back()),
        output_argument("RESULT.h5", "Where to write amplitude and phase", job_.result),
        {.names = "--preview",
         .help = "Also draw the raw frame beside the amplitude and the phase",
         .values = "FILE.png",
         .set = [this](const std::string& text) { job_.preview = text; }},
        {.names = "--profile",
         .help = "Take the geometry from this instrument profile, and search only for the focus",
         .values = "FILE.toml",
         .set = [this](const std::string& text) { job_.input.profile = text; }},
        switch_argument("--measure-resolution", "Also measure the resolution, from two independent half-solves",
                        job_.processing.measure_resolution),
        switch_argument("--sharpen", "Sharpen the preview, without halos; the result is not changed",
                        job_.output.sharpen),
        force_argument(job_.force),
        quiet_argument(quiet_)};
    add_solver_arguments(arguments, job_.processing.options);
    return {"reconstruct", "Recover amplitude and phase from a stack", examples, arguments};
  }

  int run(const std::stop_token& stop) override {
    ProgressBar bar(quiet_);
    const Report report = reconstruct_file(job_, bar.progress(stop)).reports[0];
    const double seconds = bar.finish();
    if (!quiet_) print_summary(job_, report, seconds);
    return 0;
  }

 private:
  ReconstructionJob job_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_reconstruct_command() { return std::make_unique<ReconstructCommand>(); }

}  // namespace fpmkit::cli
