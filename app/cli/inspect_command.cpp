#include <cerrno>
#include <cstdio>
#include <system_error>

#include "app/cli/arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/pipeline/diagnosis_report.hpp"
#include "app/pipeline/inspect_file.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* inspect_examples = R"(  fpmkit inspect stack.h5
  fpmkit inspect stack.h5 --na 0.1 --json

The exit status is 0 if the stack can work, and 3 if it cannot.)";

/// The report is this command's product, so losing it is a failure.
void print_report(const std::string& report) {
  if (std::fputs(report.c_str(), stdout) != EOF && std::fflush(stdout) != EOF) return;
  throw std::system_error(errno, std::generic_category(), "cannot write the report");
}

class InspectCommand final : public Command {
 public:
  Usage usage() override {
    std::vector arguments{switch_argument("--json", "Print the report as JSON", json_)};
    add_solver_arguments(arguments, options_, {"device", "upsample", "roi", "na", "tile", "shared-memory"});
    add_input_arguments(arguments, input_);
    return {"inspect", "Say whether a stack can work, and what to change if not", inspect_examples, arguments};
  }

  int run(const std::stop_token& stop) override {
    ProgressBar bar(/*quiet=*/false);
    const Diagnosis diagnosis = inspect_file(input_, options_, bar.progress(stop));
    bar.finish();
    print_report(json_ ? diagnosis_json(input_.paths[0], diagnosis) : diagnosis_text(input_.paths[0], diagnosis));
    return diagnosis.can_work() ? 0 : exit_cannot_work;
  }

 private:
  Input input_;
  Options options_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace fpmkit::cli
