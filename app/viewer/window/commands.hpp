#pragma once

#include <QFileDialog>

#include "app/viewer/session/session.hpp"

namespace fpmkit::viewer {

/// What menus and buttons do, where that takes a dialog. No dialog runs an event loop of its own, so jobs go on.
class Commands {
 public:
  using Paths = std::vector<std::filesystem::path>;

  Commands(Session& session, QWidget& window) : session_(session), window_(window) {}
  Session& session() const { return session_; }

  void choose_files();
  void choose_folder();
  /// A profile is applied to what is open, and an image stands for its folder if it came with many others.
  void open(const Paths& paths);
  void open_sample();
  void load_profile();
  void save_profile();
  void calibrate();
  void reconstruct();
  void cancel();
  void save();
  void export_as();
  void copy_command_line() const;

  /// Goes on once the user has agreed to stop any of these jobs that runs, and has saved or given up each result.
  void confirm_leaving(const std::vector<Job*>& jobs, const std::function<void()>& then);
  /// Whether every form's text is valid. If not, the user is told.
  bool forms_are_valid() const;
  /// The one to save as a profile, or null.
  const Calibration* calibration() const;
  void choose(const QString& title, QFileDialog::FileMode mode, const QString& filter,
              const std::function<void(const Paths&)>& then);

  static std::vector<Paths> recent();
  /// Puts what is open at the head of that list.
  void remember_opened() const;

  std::function<void(const QString&)> say;  ///< in the status bar
  std::function<void()> show_picture, dismiss_failure;
  ExportSettings look;  ///< as the picture is shown

 private:
  void confirm_discard(std::vector<std::shared_ptr<Outcome>> results, const std::function<void()>& then);
  QFileDialog* make_dialog(const QString& title, const std::function<void(const Paths&)>& then);
  void choose_destination(const QString& title, const std::filesystem::path& suggestion,
                          std::span<const ExportFormat> formats,
                          const std::function<void(const std::filesystem::path&)>& then);
  void write(const std::shared_ptr<Outcome>& result, std::span<const ExportFormat> formats,
             const std::function<void()>& then);
  std::filesystem::path suggested_name(const std::string& ending) const;
  std::filesystem::path name_for(const std::shared_ptr<Outcome>& result) const;

  Session& session_;
  QWidget& window_;
};

/// Accepts a drag or a drop if it holds local files, and returns them.
Commands::Paths accept_paths(QDropEvent& event);

}  // namespace fpmkit::viewer
