#include <fmt/format.h>

#include <numbers>

#include "app/cli/arguments.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/pipeline/calibrate_file.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* calibrate_examples = R"(  fpmkit calibrate stack.h5 -o scope.toml --plot leds.png
  fpmkit reconstruct other.h5 -o result.h5 --profile scope.toml)";

void print_pose(const Calibration& calibration) {
  constexpr double degrees = 180 / std::numbers::pi;
  const Pose &pose = calibration.profile.pose, &error = calibration.uncertainty;
  const auto row = [](const char* name, double value, double uncertainty, double scale, const char* unit) {
    fmt::print("  {:<20} {:>9.4f} ± {:<7.2g} {}\n", name, value * scale, uncertainty * scale, unit);
  };
  row("shift along rows", pose.shift_m.row, error.shift_m.row, 1e3, "mm");
  row("shift along columns", pose.shift_m.column, error.shift_m.column, 1e3, "mm");
  row("rotation", pose.rotation_rad, error.rotation_rad, degrees, "degrees");
  row("height change", pose.height_change, error.height_change, 100, "%");
  row("tilt along rows", pose.tilt_rad.row, error.tilt_rad.row, degrees, "degrees");
  row("tilt along columns", pose.tilt_rad.column, error.tilt_rad.column, degrees, "degrees");
  row("added curvature", pose.field_curvature_per_m, error.field_curvature_per_m, 1, "per metre");
  row("objective's NA", pose.numerical_aperture, error.numerical_aperture, 1, "");
}

class CalibrateCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments{
        output_argument("PROFILE.toml", "Where to write the instrument's profile", job_.profile),
        {.names = "--plot",
         .help = "Also draw the stated against the found LEDs",
         .values = "FILE.png",
         .set = [this](const std::string& text) { job_.plot = text; }},
        force_argument(job_.force),
        quiet_argument(quiet_)};
    add_solver_arguments(arguments, job_.options, {"device", "na", "defocus", "denoise", "shared-memory"});
    add_input_arguments(arguments, job_.input);
    return {"calibrate", "Find a microscope's true geometry from a stack, and write it as a profile",
            calibrate_examples, arguments};
  }

  int run(const std::stop_token& stop) override {
    ProgressBar bar(quiet_);
    const Calibration calibration = calibrate_file(job_, bar.progress(stop));
    const double seconds = bar.finish();
    if (quiet_) return 0;
    fmt::print("Wrote {}{} in {:.2f} s\n", job_.profile.string(), job_.plot ? " and " + job_.plot->string() : "",
               seconds);
    for (const std::string& note : calibration.notes) fmt::print("  {}\n", note);
    fmt::print("The pose, against the stated one:\n");
    print_pose(calibration);
    return 0;
  }

 private:
  CalibrationJob job_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_calibrate_command() { return std::make_unique<CalibrateCommand>(); }

}  // namespace fpmkit::cli
