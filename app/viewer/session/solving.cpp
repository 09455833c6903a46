#include <fmt/chrono.h>

#include <algorithm>

#include "app/pipeline/calibrate_file.hpp"
#include "app/pipeline/choose_backend.hpp"
#include "app/viewer/session/session.hpp"
#include "io/profile_file.hpp"
#include "io/result_scratch.hpp"

namespace fpmkit::viewer {
namespace {

namespace fs = std::filesystem;

KeptCalibration keep(Calibration found, Capture capture, const fs::path& folder) {
  if (!found.succeeded) return {std::move(found)};
  create_directories(folder);
  const auto now = std::chrono::system_clock::now();
  const fs::path file = folder / fmt::format("{:%Y-%m-%d}-{:x}.toml", now, now.time_since_epoch().count());
  write_profile(OutputFile(file), found, portable_setup(capture, file));
  found.profile = read_profile(file);
  return {std::move(found), file};
}

}  // namespace

Request Session::request() const {
  Request request{data_.input, processing_};
  Options& asked = request.processing.options;
  if (asked.roi) request.processing.measure_resolution = false;
  if (!asked.calibrate || !data_.calibration) return request;
  // A profile is green's. Another colour has its own focus, and over the whole field is worth its own calibration.
  const bool is_colour = data_.capture->channels.size() > 1;
  if (is_colour && !asked.roi) return request;
  // No profile holds drift, so that is found again.
  asked.calibrate = (is_colour || !data_.calibration->found.drift_px.empty()) && data_.calibration->found.succeeded;
  if (data_.calibration->found.succeeded) {
    request.input.profile = data_.calibration->file;
    // The kept profile holds the rest of the set-up, but cannot name files outside its folder.
    for (const auto& [key, text] : data_.capture->setup) {
      if (setup_spec(key).names_file && key != "leds") request.input.setup[key] = text;
    }
    asked.numerical_aperture.reset();  // the calibration has started from it
  }
  return request;
}

void Session::set_processing(const Processing& processing) {
  const Options before = std::exchange(processing_, processing).options;
  const auto differs = [&](const OptionSpec& option) { return option.format(before) != option.format(options()); };
  region_is_due_ = options().roi && (region_is_due_ || std::ranges::any_of(option_table(), differs));
  if (solve_ == Solve::region && solving_.busy() && (region_is_due_ || !options().roi)) solving_.cancel();
  if (options().roi != before.roi) region_.reset();
  if (options().numerical_aperture != before.numerical_aperture) reopen();
  if (!solving_.busy()) end_solve();
  tell({Change::settings, Change::result});
}

void Session::toggle_frame(int frame) {
  Options changed = options();
  if (std::erase(changed.leave_out, frame) == 0)
    changed.leave_out.insert(std::ranges::lower_bound(changed.leave_out, frame), frame);
  set_options(changed);
}

void Session::reconstruct() {
  if (!data_.capture) return;
  region_is_due_ = options().roi && options().calibrate && !data_.calibration;
  region_is_due_ ? start_calibration(false) : start_solve();
}

/// It goes the way of every solve, with as little solving as can be asked for.
void Session::start_calibration(bool ignore_profile) {
  if (!data_.capture) return;
  const Microscope& microscope = data_.microscope();
  // Calibration takes seconds, and a draft of the region is worth looking at meanwhile.
  constexpr std::size_t largest_draft = 256uz * 256;
  Options draft = options();
  draft.calibrate = false;
  draft.iterations = 3;
  live_region_ = draft.roi.value_or(Region{});
  const bool has_draft =
      draft.roi && live_region_.extent().area() <= largest_draft && microscope.optics.numerical_aperture > 0;
  Options brief = options();
  brief.calibrate = true;
  brief.defocus_um.reset();
  brief.iterations = 1;
  brief.roi = middle_of(microscope.frame, 16);
  const auto work = [=, this, opened = data_.capture, folder = profile_folder_](const Task& task,
                                                                                const Progress& progress) {
    Capture capture = *opened;
    if (ignore_profile) capture.profile.reset();
    const auto process = [&, backend = choose_backend(brief)](const Options& how, const Progress& told) {
      MemoryResult unused;
      return process_channel(capture, int(capture.channels.size() / 2), {how}, *backend, unused, told);
    };
    if (has_draft) process(draft, with_live_picture({.stop = task.stop}, task, true));
    const Report report = process(brief, progress);
    return Reply([this, opened, kept = keep(report.evidence.calibration.value_or(Calibration{}), capture, folder)] {
      if (opened == data_.capture) data_.calibration = kept;
      region_is_due_ = options().roi.has_value();
      tell({Change::calibration});
      end_solve();
    });
  };
  solve_ = Solve::calibration;
  solving_.start("Calibrating", work, [this](const std::string& message) {
    // If the draft's region was at fault and another has been chosen since, that one deserves its turn.
    region_is_due_ = options().roi && options().roi != live_region_;
    end_solve();
    mailbox_.on_failure(message);
  });
}

void Session::start_solve() {
  const Request asked = request();
  const Options& chosen = asked.processing.options;
  Capture capture = *data_.capture;
  if (data_.calibration && asked.input.profile != data_.input.profile)
    capture.profile = data_.calibration->found.profile;
  solve_ = chosen.roi ? Solve::region : Solve::whole_field;
  live_region_ = chosen.roi.value_or(whole(data_.microscope().frame));
  const bool finds_calibration = chosen.calibrate && !chosen.defocus_um && !data_.calibration;

  const auto work = [=, this, opened = data_.capture, scratch = scratch_folder_, profiles = profile_folder_](
                        const Task& task, const Progress& progress) -> Reply {
    create_directories(scratch);
    const std::unique_ptr<Backend> backend = choose_backend(asked.processing.options);
    const auto make_store = [&] { return make_scratch_store(scratch / "unsaved result"); };
    const auto outcome = std::make_shared<Outcome>(Outcome{
        process_capture(capture, asked.processing, *backend, make_store, with_live_picture(progress, task, false)),
        asked});
    const ResultSource& result = *outcome->source;
    if (asked.processing.options.roi) {
      outcome->sharpness = backend->operators().focus_measure(
          result.image(Quantity::amplitude, result.channel_count() / 2, middle_of(result.extent(), 1024)));
    }
    std::optional<KeptCalibration> kept;
    if (const auto& found = outcome->report().evidence.calibration; found && finds_calibration)
      kept = keep(*found, capture, profiles);

    return [=, this] {
      outcome->seconds = solving_.seconds_spent();
      (solve_ == Solve::region ? region_ : whole_) = outcome;
      if (kept && opened == data_.capture) data_.calibration = kept;
      tell({Change::result, Change::calibration});
      end_solve();
    };
  };
  solving_.start(chosen.roi ? "Solving the region" : "Reconstructing", work, [this](const std::string& message) {
    end_solve();
    mailbox_.on_failure(message);
  });
}

Progress Session::with_live_picture(Progress progress, const Task& task, bool is_draft) {
  progress.on_glimpse = [=, this, mosaic = std::make_shared<LiveMosaic>()](const Glimpse& glimpse) {
    std::optional<LivePicture> picture = mosaic->add(glimpse);
    if (!picture) return;
    picture->is_draft = is_draft;
    task.post([this, picture] {
      live_ = picture;
      tell({Change::live});
    });
  };
  return progress;
}

void Session::end_solve() {
  live_.reset();
  if (region_is_due_) reconstruct();
  tell({Change::live});
}

}  // namespace fpmkit::viewer
