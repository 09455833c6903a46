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
  QObject::connect(dialog, &QDialog::accepted, &window_, [dialog, then] {
    Paths paths;
    for (const QString& name : dialog->selectedFiles()) paths.push_back(path_of(name));
    if (paths.empty()) return;
    QSettings().setValue(folder_key, name_of(paths[0].parent_path()));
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

/// Without an extension, and without dots that would be taken for one.
fs::path Commands::suggested_name(const std::string& ending) const {
  const DataSet& data = session_.data();
  const fs::path source = data.input.paths.empty() ? fs::path(data.name) : without_last_slash(data.input.paths[0]);
  std::string name = source.stem().string() + (data.input.paths.empty() ? "" : ending);
  std::ranges::replace(name, '.', '_');
  return name;
}

void Commands::confirm_discard(std::vector<std::shared_ptr<Outcome>> results, const std::function<void()>& then) {
  std::erase_if(results, [](const auto& result) { return !result || !result->file.empty(); });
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

void Commands::confirm_stop(const std::vector<Job*>& jobs, const std::function<void()>& then) {
  const auto running = std::ranges::find_if(jobs, &Job::busy);
  if (running == jobs.end()) return then();
  ask(window_, "Work is under way", text_of((*running)->title()) + " is not finished. Stop it?", [=, this] {
    for (Job* const job : jobs) session_.cancel(*job);
    then();
  });
}

void Commands::confirm_replacing(const std::function<void()>& then) {
  confirm_stop({&session_.solving()},
               [=, this] { confirm_discard({session_.whole_result(), session_.region_result()}, then); });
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
  confirm_replacing([=, this] { session_.open(are_frames ? Paths{absolute(paths[0]).parent_path()} : paths); });
}

void Commands::open_sample() {
  confirm_replacing([this] { session_.open_sample(); });
}

std::vector<QStringList> Commands::recent() {
  std::vector<QStringList> entries;
  for (const QVariant& entry : QSettings().value(recent_key).toList()) {
    if (!entry.toStringList().isEmpty()) entries.push_back(entry.toStringList());
  }
  return entries;
}

void Commands::remember_opened() const {
  QStringList names;
  for (const fs::path& path : session_.data().input.paths) names << name_of(path);
  if (names.isEmpty() && session_.result()) names << name_of(session_.result()->file);
  QVariantList entries;
  entries.append(QVariant(names));
  for (const QStringList& entry : recent()) {
    if (entry != names && entries.size() < most_recent) entries.append(QVariant(entry));
  }
  QSettings().setValue(recent_key, entries);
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
  if (result->request && (result->request->input.setup != session_.data().input.setup ||
                          result->request->input.profile != session_.data().input.profile))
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

void Commands::reconstruct() {
  if (!forms_are_valid()) return;
  confirm_discard({session_.options().roi ? nullptr : session_.whole_result()}, [this] {
    show_picture();
    session_.reconstruct();
  });
}

void Commands::write(const std::shared_ptr<Outcome>& result, std::span<const ExportFormat> formats,
                     const std::function<void()>& then) {
  const std::string ending = result == session_.region_result() ? "-region" : "-result";
  choose_destination(formats.size() == 1 ? "Save the result" : "Export the result", suggested_name(ending), formats,
                     [=, this](const fs::path& path) {
                       session_.save(result, path, look, [=, this] {
                         say("Wrote " + name_of(path));
                         then();
                       });
                     });
}

void Commands::save() {
  write(session_.result(), export_formats().first(1), [] {});
}

void Commands::export_as() {
  write(session_.result(), export_formats(), [] {});
}

void Commands::copy_command_line() const {
  const std::shared_ptr<Outcome>& result = session_.result();
  const Request request = result && result->request ? *result->request : session_.request();
  QGuiApplication::clipboard()->setText(
      text_of(command_line(request, "./" + suggested_name("-result").string() + ".h5")));
  say(result ? "Copied the command line that gives this result" : "Copied the command line for these settings");
}

}  // namespace fpmkit::viewer
