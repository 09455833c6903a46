#include "app/pipeline/calibrate_file.hpp"

#include <fmt/format.h>

#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/file_names.hpp"
#include "app/pipeline/preview/led_plot.hpp"
#include "calibration/calibrate.hpp"
#include "io/pixels/raw_file.hpp"
#include "io/setup/led_list.hpp"
#include "reconstruction/front_end/clean_stack.hpp"

namespace fpmkit {

Setup portable_setup(Capture& capture, const std::filesystem::path& profile) {
  Setup setup;
  for (const auto& [key, text] : capture.setup) {
    if (key == "leds") {
      setup[key] = is_inline_list(text) ? text : RawFile(text).text() + "\n";
    } else if (!setup_spec(key).names_file) {
      setup[key] = text;
    } else if (const auto name = name_within(profile, std::filesystem::absolute(text))) {
      setup[key] = *name;
    } else {
      capture.notes.push_back(
          fmt::format("{} is outside the profile's folder, so give it with --{} each time", text, key));
    }
  }
  return setup;
}

Calibration calibrate_file(const CalibrationJob& job, const Progress& progress) {
  require_toml_name(job.profile);
  if (job.plot) require_png_name(*job.plot);
  Capture capture = open_input(job.input, job.options, progress);
  const std::shared_ptr<const FrameSource> source = capture.channels[capture.channels.size() / 2];
  if (capture.channels.size() > 1) capture.notes.emplace_back("of the three colours, green is calibrated");
  const Setup setup = portable_setup(capture, job.profile);
  const Overwrite overwrite{job.force, capture.files};
  OutputFile profile(job.profile, overwrite);
  std::optional<OutputFile> plot;
  if (job.plot) plot.emplace(*job.plot, overwrite);

  const std::unique_ptr<CleanStack> clean = open_front_end(*source, job.options, progress.stop);
  Calibration calibration = calibrate(clean ? *clean : *source, job.options, *choose_backend(job.options), progress);
  if (!calibration.succeeded) throw Error(capture.name + ": " + calibration.notes.front());
  const Microscope& stated = source->info().microscope;
  // Without the flips, lines would cross the whole board and hide the rest.
  const Microscope oriented = apply_profile({calibration.profile.orientation}, stated);
  if (plot) write_png(std::move(*plot), plot_leds(oriented, apply_profile(calibration.profile, stated)));
  write_profile(std::move(profile), calibration, setup);
  calibration.notes.insert(calibration.notes.begin(), capture.notes.begin(), capture.notes.end());
  return calibration;
}

}  // namespace fpmkit
