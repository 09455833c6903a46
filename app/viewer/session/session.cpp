#include "app/viewer/session/session.hpp"

#include <algorithm>

#include "app/pipeline/calibrate_file.hpp"
#include "app/pipeline/file_names.hpp"
#include "io/profile_file.hpp"

namespace fpmkit::viewer {

Session::Session(std::filesystem::path scratch_folder, std::filesystem::path profile_folder)
    : scratch_folder_(std::move(scratch_folder)),
      profile_folder_(std::move(profile_folder)),
      opening_(mailbox_, [this] { tell({Change::job}); }),
      solving_(mailbox_, [this] { tell({Change::job}); }),
      saving_(mailbox_, [this] { tell({Change::job}); }),
      queue_(mailbox_, [this] { tell({Change::job}); }) {}

void Session::listen(std::vector<Change> changes, std::function<void()> listener) {
  listeners_.emplace_back(std::move(changes), std::move(listener));
}

void Session::tell(std::initializer_list<Change> changes) const {
  for (const auto& [wanted, listener] : listeners_) {
    if (std::ranges::find_first_of(wanted, changes) != wanted.end()) listener();
  }
}

std::vector<std::shared_ptr<Outcome>> Session::unsaved_results() const {
  std::vector results{whole_, region_};
  std::erase_if(results, [](const auto& result) { return !result || !result->file.empty(); });
  return results;
}

Job* Session::running_job() {
  for (Job* const job : jobs()) {
    if (job->busy()) return job;
  }
  return nullptr;
}

void Session::cancel(Job& job) {
  job.cancel();
  if (&job == &solving_) {
    region_is_due_ = false;
    end_solve();
  }
  if (&job == &opening_ && !data_.input.paths.empty() && !data_.capture && !data_.incomplete && data_.problem.empty()) {
    data_.problem = "Reading was cancelled. Change the set-up, or open the data again.";
    tell({Change::capture});
  }
}

std::vector<std::filesystem::path> Session::files_in_use() const {
  std::vector<std::filesystem::path> files = data_.capture ? data_.capture->files : data_.input.paths;
  if (has_only_result()) files.push_back(whole_->file);
  return files;
}

void Session::save(const std::shared_ptr<Outcome>& outcome, const std::filesystem::path& path,
                   const ExportSettings& settings, const std::function<void()>& then) {
  if (saving_.busy()) return mailbox_.on_failure("Another file is being written. Wait for it, or cancel it.");
  const auto work = [=, this, source = outcome->source, files = files_in_use()](const Task&, const Progress& progress) {
    Export output(path, {true, files}, settings);
    output.write(*source, progress);
    return Reply([=, this, can_be_opened = output.format().kind == ExportFormat::Kind::hdf5] {
      for (const std::shared_ptr<Outcome>& kept : {whole_, region_}) {
        // The file that held it has just been replaced.
        if (std::error_code ignored; kept && equivalent(kept->file, path, ignored)) kept->file.clear();
      }
      if (can_be_opened && outcome->request) outcome->file = path;
      tell({Change::result});
      then();
    });
  };
  saving_.start("Writing " + path.filename().string(), work, mailbox_.on_failure);
}

std::vector<std::string> Session::save_profile(const Calibration& calibration,
                                               const std::filesystem::path& path) const {
  require_toml_name(path);
  Capture stated{.setup = data_.capture ? data_.capture->setup : Setup{}};
  write_profile(OutputFile(path, {true, files_in_use()}), calibration, portable_setup(stated, path));
  return stated.notes;
}

}  // namespace fpmkit::viewer
