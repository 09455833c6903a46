#include "app/cli/arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/result_output.hpp"
#include "app/pipeline/reconstruct_file.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* reconstruct_examples = R"(  fpmkit reconstruct stack.h5 -o result.h5 --preview result.png
  fpmkit reconstruct stack.h5 -o slide.ome.tif
  fpmkit reconstruct stack.h5 -o corner.h5 --roi 0 0 256 256 --iterations 30 --device cpu)";

class ReconstructCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments{
        result_argument(job_.result),
        {.names = "--preview",
         .help = "Also draw the raw frame beside the amplitude and the phase",
         .values = "FILE.png",
         .set = [this](const std::string& text) { job_.preview = text; }},
        switch_argument("--measure-resolution", "Also measure the resolution, from two independent half-solves",
                        job_.processing.measure_resolution),
        force_argument(job_.force),
        quiet_argument(quiet_)};
    add_solver_arguments(arguments, job_.processing.options);
    add_export_arguments(arguments, job_.output);
    add_input_arguments(arguments, job_.input);
    return {"reconstruct", "Recover amplitude and phase from a stack", reconstruct_examples, arguments};
  }

  int run(const std::stop_token& stop) override {
    ProgressBar bar(quiet_);
    const ReconstructionSummary summary = reconstruct_file(job_, bar.progress(stop));
    const double seconds = bar.finish();
    std::vector<Fact> facts = summarise(summary.reports);
    for (const std::string& note : summary.notes) facts.push_back({"input", note});
    if (!quiet_)
      print_written(job_.result.string() + (job_.preview ? " and " + job_.preview->string() : ""), seconds, facts);
    return 0;
  }

 private:
  ReconstructionJob job_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_reconstruct_command() { return std::make_unique<ReconstructCommand>(); }

}  // namespace fpmkit::cli
