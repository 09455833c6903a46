#include "app/cli/arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/result_output.hpp"
#include "app/pipeline/export_file.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* export_examples = R"(  fpmkit export result.h5 -o slide.ome.tif
  fpmkit export result.h5 -o phase.png --show phase --colour-map ocean
  fpmkit export result.h5 -o report.html)";

class ExportCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments{{.names = "RESULT",
                                     .help = "What reconstruct wrote",
                                     .values = "RESULT.h5",
                                     .set = [this](const std::string& text) { result_ = text; },
                                     .required = true},
                                    result_argument(output_),
                                    force_argument(force_),
                                    quiet_argument(quiet_)};
    add_export_arguments(arguments, settings_);
    return {"export", "Write a result as OME-TIFF, OME-Zarr, a picture or a report", export_examples, arguments};
  }

  int run(const std::stop_token& stop) override {
    ProgressBar bar(quiet_);
    const auto result = export_file(result_, output_, force_, settings_, bar.progress(stop));
    const double seconds = bar.finish();
    std::vector<Fact> facts = summarise(result->reports());
    std::erase_if(facts, [](const Fact& fact) { return fact.label != "size"; });
    if (!quiet_) print_written(output_, seconds, facts);
    return 0;
  }

 private:
  std::filesystem::path result_, output_;
  ExportSettings settings_;
  bool force_ = false, quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace fpmkit::cli
