#include "app/viewer/window/commands.hpp"

#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>

#include "app/viewer/widgets/controls.hpp"
#include "app/viewer/widgets/form.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit::viewer {
namespace {

namespace fs = std::filesystem;

constexpr const char *folder_key = "folder", *recent_key = "recent";
constexpr int most_recent = 8;

Commands::Paths paths_of(const QStringList& names) {
  Commands::Paths paths;
  for (const QString& name : names) paths.push_back(path_of(name));
  return paths;
}

QString filter_of(const ExportFormat& format) {
  QStringList patterns;
  for (const std::string_view extension : format.extensions) patterns << "*" + text_of(extension);
  return text_of(format.name) + " (" + patterns.join(' ') + ")";
}

void ask(QWidget& window, const QString& title, const QString& text, const std::function<void()>& on_yes) {
  auto* const question = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Yes | QMessageBox::No, &window);
  question->setTextFormat(Qt::PlainText);
  question->setDefaultButton(QMessageBox::No);
  question->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(question, &QDialog::finished, &window, [on_yes](int answer) {
    if (answer == QMessageBox::Yes) on_yes();
  });
  question->open();
}

void remember(const Commands::Paths& paths) {
  QStringList names;
  for (const fs::path& path : paths) names << name_of(path);
  QVariantList entries;
  entries.append(QVariant(names));
  for (const QVariant& entry : QSettings().value(recent_key).toList()) {
    if (entry.toStringList() != names && entries.size() < most_recent) entries.append(entry);
  }
  QSettings().setValue(recent_key, entries);
}

}  // namespace

Commands::Paths accept_paths(QDropEvent& event) {
  Commands::Paths paths;
  for (const QUrl& url : event.mimeData()->urls()) {
    if (url.isLocalFile()) paths.push_back(path_of(url.toLocalFile()));
  }
  event.setDropAction(Qt::CopyAction);  // after a move, a file manager may delete the original
  event.setAccepted(!paths.empty());
  return paths;
}

// Dialogs

QFileDialog* Commands::make_dialog(const QString& title, const std::function<void(const Paths&)>& then) {
  auto* const dialog = new QFileDialog(&window_, title, QSettings().value(folder_key).toString());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QDialog::accepted, &window_, [this, dialog, then] {
    const Paths paths = paths_of(dialog->selectedFiles());
    if (paths.empty()) return;
    QSettings().setValue(folder_key, name_of(paths[0].parent_path()));
    dismiss_failure();
    then(paths);
  });
  return dialog;
}

void Commands::choose(const QString& title, QFileDialog::FileMode mode, const QString& filter,
                      const std::function<void(const Paths&)>& then) {
  QFileDialog* const dialog = make_dialog(title, then);
  dialog->setFileMode(mode);
  if (!filter.isEmpty()) dialog->setNameFilter(filter);
  dialog->open();
}

void Commands::choose_destination(const QString& title, const fs::path& suggestion,
                                  std::span<const ExportFormat> formats,
                                  const std::function<void(const fs::path&)>& then) {
  QFileDialog* const dialog = make_dialog(title, [this, then](const Paths& paths) {
    if (std::error_code ignored; !exists(symlink_status(paths[0], ignored))) return then(paths[0]);
    ask(window_, "The file exists", name_of(paths[0].filename()) + " exists. Replace it?", [=] { then(paths[0]); });
  });
  // A desktop's own dialog would ask about the name as typed, before the extension is added.
  dialog->setOption(QFileDialog::DontConfirmOverwrite);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  QStringList filters;
  for (const ExportFormat& format : formats) filters << filter_of(format);
  dialog->setNameFilters(filters);
  const auto follow = [=](const QString& filter) {
    dialog->setDefaultSuffix(text_of(formats[std::max<qsizetype>(filters.indexOf(filter), 0)].extensions[0]));
  };
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, follow);
  follow(filters[0]);
  dialog->selectFile(name_of(suggestion.filename()));
  dialog->open();
}

fs::path Commands::suggested_name(const std::string& ending) const {
  const DataSet& data = session_.data();
  return data.input.paths.empty() ? common_stem({data.name}) : common_stem(data.input.paths) + ending;
}

fs::path Commands::name_for(const std::shared_ptr<Outcome>& result) const {
  return suggested_name(result && result == session_.region_result() ? "-region" : "-result");
}

void Commands::confirm_discard(std::vector<std::shared_ptr<Outcome>> results, const std::function<void()>& then) {
  if (results.empty()) return then();
  const std::shared_ptr<Outcome> result = results.back();
  results.pop_back();
  auto* const question = new QMessageBox(
      QMessageBox::NoIcon, "Unsaved result",
      result == session_.region_result() ? "Save the region's result?" : "Save the reconstruction of the whole field?",
      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
  question->setInformativeText("It is lost unless you save it.");
  question->button(QMessageBox::Discard)->setText("Discard");
  question->setDefaultButton(QMessageBox::Save);
  question->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(question, &QDialog::finished, &window_, [=, this](int answer) {
    const auto go_on = [=, this] { confirm_discard(results, then); };
    if (answer == QMessageBox::Discard) go_on();
    if (answer == QMessageBox::Save) write(result, export_formats().first(1), go_on);
  });
  question->open();
}

void Commands::confirm_leaving(const std::vector<Job*>& jobs, const std::function<void()>& then) {
  const auto running = std::ranges::find_if(jobs, &Job::busy);
  if (running == jobs.end()) return confirm_discard(session_.unsaved_results(), then);
  ask(window_, "Work is under way", text_of((*running)->title()) + " is not finished. Stop it?", [=, this] {
    for (Job* const job : jobs) session_.cancel(*job);
    confirm_leaving({}, then);
  });
}

// Opening

void Commands::choose_files() {
  choose("Open a stack, one for each colour, or a result", QFileDialog::ExistingFiles,
         "Stacks and results (*.h5 *.hdf5 *.mat *.tif *.tiff);;All files (*)",
         [this](const Paths& paths) { open(paths); });
}

void Commands::choose_folder() {
  choose("Open a folder of frames", QFileDialog::Directory, {}, [this](const Paths& paths) { open(paths); });
}

void Commands::open(const Paths& paths) {
  if (paths.empty()) return;
  if (paths.size() == 1 && lower_case(paths[0].extension().string()) == ".toml") {
    if (session_.data().input.paths.empty())
      return session_.mailbox().on_failure("Open the frames first, and then their profile.");
    return session_.use_profile(absolute(paths[0]));
  }
  static const QStringList image_extensions{".tif", ".tiff", ".png", ".bmp"};
  const bool are_frames =
      paths.size() > 3 && image_extensions.contains(name_of(paths[0].extension()), Qt::CaseInsensitive);
  confirm_leaving({&session_.solving()},
                  [=, this] { session_.open(are_frames ? Paths{absolute(paths[0]).parent_path()} : paths); });
}

void Commands::open_sample() {
  confirm_leaving({&session_.solving()}, [this] { session_.open_sample(); });
}

std::vector<Commands::Paths> Commands::recent() {
  std::vector<Paths> entries;
  for (const QVariant& entry : QSettings().value(recent_key).toList()) {
    if (!entry.toStringList().isEmpty()) entries.push_back(paths_of(entry.toStringList()));
  }
  return entries;
}

void Commands::remember_opened() const {
  const Paths& inputs = session_.data().input.paths;
  remember(inputs.empty() ? Paths{session_.result()->file} : inputs);
}

// Profiles

void Commands::load_profile() {
  choose("Load an instrument profile", QFileDialog::ExistingFile, "Profiles (*.toml)",
         [this](const Paths& paths) { session_.use_profile(paths[0]); });
}

const Calibration* Commands::calibration() const {
  if (const auto& kept = session_.data().calibration) return &kept->found;
  const std::shared_ptr<Outcome>& result = session_.result();
  if (!result) return nullptr;
  // A result from before the set-up changed says nothing of the present one.
  if (result->request &&
      (result->request->input.setup != session_.data().input.setup ||
       result->request->input.profile != session_.data().input.profile ||
       result->request->processing.options.numerical_aperture != session_.options().numerical_aperture))
    return nullptr;
  const std::optional<Calibration>& used = result->report().evidence.calibration;
  return used ? &*used : nullptr;
}

void Commands::save_profile() {
  static const ExportFormat toml{.name = "Profiles", .extensions = {".toml"}};
  if (!calibration()) return;
  choose_destination("Save the instrument profile", suggested_name("-profile"), {&toml, 1},
                     [this, found = *calibration()](const fs::path& path) {
                       try {
                         QString news = "Wrote " + name_of(path);
                         for (const std::string& note : session_.save_profile(found, path))
                           news += "; " + text_of(note);
                         say(news);
                       } catch (const std::exception& failure) {
                         session_.mailbox().on_failure(failure.what());
                       }
                     });
}

// Results

bool Commands::forms_are_valid() const {
  const QString refusal = Form::refusal_in(window_);
  if (!refusal.isEmpty()) session_.mailbox().on_failure(refusal.toStdString());
  return refusal.isEmpty();
}

void Commands::calibrate() {
  if (forms_are_valid()) session_.calibrate();
}

void Commands::cancel() {
  if (Job* const job = session_.running_job()) session_.cancel(*job);
}

void Commands::reconstruct() {
  if (!forms_are_valid()) return;
  confirm_discard(session_.options().roi ? std::vector<std::shared_ptr<Outcome>>{} : session_.unsaved_results(),
                  [this] {
                    dismiss_failure();
                    show_picture();
                    session_.reconstruct();
                  });
}

void Commands::write(const std::shared_ptr<Outcome>& result, std::span<const ExportFormat> formats,
                     const std::function<void()>& then) {
  choose_destination(formats.size() == 1 ? "Save the result" : "Export the result", name_for(result), formats,
                     [=, this](const fs::path& path) {
                       session_.save(result, path, look, [=, this] {
                         if (result->file == path) remember({path});
                         say("Wrote " + name_of(path));
                         then();
                       });
                     });
}

void Commands::save() {
  write(session_.result(), export_formats().first(1), [] {});
}

void Commands::export_as() {
  // HDF5 goes last, since Save writes it.
  static const std::vector<ExportFormat> formats = [] {
    std::vector list(export_formats().begin(), export_formats().end());
    std::ranges::rotate(list, list.begin() + 1);
    return list;
  }();
  write(session_.result(), formats, [] {});
}

void Commands::copy_command_line() const {
  const std::shared_ptr<Outcome>& result = session_.result();
  const Request request = result && result->request ? *result->request : session_.request();
  QGuiApplication::clipboard()->setText(text_of(command_line(request, "./" + name_for(result).string() + ".h5")));
  say(result ? "Copied the command line that gives this result" : "Copied the command line for these settings");
}

}  // namespace fpmkit::viewer
