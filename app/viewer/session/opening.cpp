#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/simulate_file.hpp"
#include "app/viewer/session/session.hpp"
#include "io/result_reader.hpp"

namespace fpmkit::viewer {
namespace {

namespace fs = std::filesystem;

/// Tissue, on a microscope with the small faults that real ones have, so that every page has something to show.
SimulationSettings sample_scene() {
  return {.frame = {192, 256},
          .board = {.leds_per_side = 11},
          .phantom = Phantom::tissue,
          .defocus_m = 15e-6,
          .misalignment = {.shift_m = {0.4e-3, -0.6e-3}, .rotation_rad = 0.03, .brightness_scatter = 0.1}};
}

DataSet read_data(const Input& input, const Options& options, const Progress& progress) {
  DataSet data{.name = name_of_data(input.paths), .input = input};
  try {
    data.capture = std::make_shared<const Capture>(open_input(input, options, progress));
    data.frame_count = data.frames().info().frame_count();
  } catch (const IncompleteSetup& incomplete) {
    data.incomplete = incomplete;
    data.frame_count = incomplete.frame_count;
  }
  return data;
}

}  // namespace

void Session::open(std::vector<fs::path> paths) {
  for (fs::path& path : paths) path = absolute(path);
  const auto work = [this, paths, options = for_other_data(options())](const Task&, const Progress& progress) -> Reply {
    if (paths.size() != 1 || !is_result_file(paths[0]))
      return [this, data = read_data({paths}, options, progress)] { adopt(data, nullptr); };
    const auto result = std::make_shared<Outcome>(Outcome{.source = open_result(paths[0]), .file = paths[0]});
    return [this, result] { adopt({.name = result->file.filename()}, result); };
  };
  opening_.start("Opening", work, mailbox_.on_failure);
}

void Session::open_sample() {
  const SimulationJob job{scratch_folder_ / "sample.h5", true, sample_scene(), for_other_data(options())};
  const auto work = [this, job](const Task&, const Progress& progress) -> Reply {
    create_directories(job.stack.parent_path());
    simulate_file(job, progress);
    return [this, job] { open({job.stack}); };
  };
  opening_.start("Making a sample", work, mailbox_.on_failure);
}

void Session::adopt(DataSet data, std::shared_ptr<Outcome> result) {
  data_ = std::move(data);
  processing_.options = for_other_data(options());
  whole_ = std::move(result);
  region_.reset();
  live_.reset();
  region_is_due_ = false;
  solving_.cancel();
  inspect();
  tell({Change::opened, Change::capture, Change::diagnosis, Change::settings, Change::calibration, Change::result,
        Change::live});
}

void Session::state(const std::string& key, const std::string& text) {
  const Setup before = data_.input.setup;
  data_.input.setup[key] = text;
  if (text.empty()) data_.input.setup.erase(key);
  if (data_.input.setup != before) reopen();
}

void Session::use_profile(std::optional<fs::path> profile) {
  try {
    if (profile) open_profile(*profile);
  } catch (const Error& refusal) {
    return mailbox_.on_failure(refusal.what());
  }
  data_.input.profile = std::move(profile);
  reopen();
}

void Session::reopen() {
  if (data_.input.paths.empty()) return;
  // Only a solve of the whole field is worth finishing with the old set-up.
  if (solve_ != Solve::whole_field) cancel(solving_);
  data_ = {.name = data_.name, .input = data_.input, .frame_count = data_.frame_count};
  inspect();
  const auto work = [this, input = data_.input, options = options()](const Task&, const Progress& progress) -> Reply {
    return [this, data = read_data(input, options, progress)] {
      data_ = data;
      inspect();
      tell({Change::capture});
      if (data_.capture && this->options().roi) set_processing(processing_);
    };
  };
  opening_.start("Reading", work, [this](const std::string& message) {
    data_.problem = message;
    tell({Change::capture});
  });
  region_is_due_ = options().roi.has_value();
  tell({Change::capture, Change::diagnosis, Change::calibration});
}

void Session::inspect() {
  if (!data_.capture) return inspecting_.cancel();
  Options whole_field = options();
  whole_field.roi.reset();
  const auto work = [this, opened = data_, whole_field](const Task& task) -> Reply {
    return [this,
            found = diagnose(opened.frames(), whole_field, choose_backend(whole_field)->info(), {.stop = task.stop})] {
      data_.diagnosis = found;
      tell({Change::diagnosis});
    };
  };
  inspecting_.start(work, [this](const std::string& message) {
    data_.diagnosis = {.findings = {{"reading", Severity::fatal, message}}};
    tell({Change::diagnosis});
  });
}

}  // namespace fpmkit::viewer
