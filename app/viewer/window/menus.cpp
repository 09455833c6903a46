#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

#include "app/viewer/widgets/canvas.hpp"
#include "app/viewer/widgets/theme.hpp"
#include "app/viewer/window/main_window.hpp"

namespace fpmkit::viewer {
namespace {

using Keys = QList<QKeySequence>;

QAction* add(QMenu* menu, const QString& text, const Keys& keys, const std::function<void()>& on_trigger) {
  QAction* const action = menu->addAction(text);
  action->setShortcuts(keys);
  QObject::connect(action, &QAction::triggered, menu, on_trigger);
  return action;
}

void enable_while(QAction* action, Session& session, const std::function<bool()>& applies) {
  const auto refresh = [=] { action->setEnabled(applies()); };
  session.listen({Change::capture, Change::calibration, Change::result, Change::job}, refresh);
  refresh();
}

void add_file_menu(QMainWindow& window, Commands& commands) {
  Session& session = commands.session();
  const auto has_result = [&] { return session.result() != nullptr; };
  const auto has_frames = [&] { return !session.data().input.paths.empty(); };
  QMenu* const menu = window.menuBar()->addMenu("&File");
  add(menu, "&Open file…", {QKeySequence::Open}, [&] { commands.choose_files(); });
  add(menu, "Open &folder…", {{"Ctrl+Shift+O"}}, [&] { commands.choose_folder(); });
  add(menu, "&Try a sample", {}, [&] { commands.open_sample(); });
  menu->addSeparator();
  enable_while(add(menu, "&Save result…", {QKeySequence::Save}, [&] { commands.save(); }), session, has_result);
  enable_while(add(menu, "&Export…", {{"Ctrl+E"}}, [&] { commands.export_as(); }), session, has_result);
  enable_while(add(menu, "&Copy as command line", {{"Ctrl+Shift+C"}}, [&] { commands.copy_command_line(); }), session,
               has_frames);
  menu->addSeparator();
  enable_while(add(menu, "&Load profile…", {}, [&] { commands.load_profile(); }), session, has_frames);
  enable_while(add(menu, "Save &profile…", {}, [&] { commands.save_profile(); }), session,
               [&] { return commands.calibration() && commands.calibration()->succeeded; });
  menu->addSeparator();
  add(menu, "&Quit", {{"Ctrl+Q"}, {"Ctrl+W"}}, [&] { window.close(); });
}

void add_run_menu(QMainWindow& window, Commands& commands) {
  Session& session = commands.session();
  const auto can_start = [&] { return session.can_solve(); };
  QMenu* const menu = window.menuBar()->addMenu("&Run");
  enable_while(add(menu, "&Reconstruct", {{"Ctrl+R"}, {"F5"}}, [&] { commands.reconstruct(); }), session, can_start);
  enable_while(add(menu, "Ca&librate", {{"Ctrl+L"}}, [&] { commands.calibrate(); }), session, can_start);
  enable_while(add(menu, "&Cancel", {QKeySequence::Cancel}, [&] { commands.cancel(); }), session,
               [&] { return session.running_job() != nullptr; });
}

/// The one that has the focus, else the first that can be seen.
Canvas* canvas_in_use(const QMainWindow& window) {
  if (auto* const focused = dynamic_cast<Canvas*>(window.focusWidget()); focused && focused->isVisible())
    return focused;
  for (QWidget* const widget : window.findChildren<QWidget*>()) {
    if (auto* const canvas = dynamic_cast<Canvas*>(widget); canvas && canvas->isVisible()) return canvas;
  }
  return nullptr;
}

void add_view_menu(QMainWindow& window, const Choice& tabs) {
  QMenu* const menu = window.menuBar()->addMenu("&View");
  const auto on_canvas = [&](const QString& text, const Keys& keys, void (*act)(Canvas&)) {
    add(menu, text, keys, [&window, act] {
      if (Canvas* const canvas = canvas_in_use(window)) act(*canvas);
    });
  };
  on_canvas("Zoom &in", {{"Ctrl++"}, {"Ctrl+="}, {"+"}}, [](Canvas& canvas) { canvas.zoom_by(1.5); });
  on_canvas("Zoom &out", {{"Ctrl+-"}, {"-"}}, [](Canvas& canvas) { canvas.zoom_by(1 / 1.5); });
  on_canvas("&Fit", {{"Ctrl+0"}}, [](Canvas& canvas) { canvas.fit(); });
  on_canvas("&Actual pixels", {{"Ctrl+1"}}, [](Canvas& canvas) { canvas.zoom_to_pixels(); });
  menu->addSeparator();
  for (int tab = 0; QAbstractButton* const entry = tabs.entry(tab); ++tab) {
    QAction* const action = add(menu, entry->text(), {QString("Alt+%1").arg(tab + 1)}, [entry] { entry->click(); });
    QObject::connect(menu, &QMenu::aboutToShow, action, [=] { action->setEnabled(entry->isEnabled()); });
    QObject::connect(menu, &QMenu::aboutToHide, action, [=] { action->setEnabled(true); });
  }
  menu->addSeparator();
  QMenu* const themes = menu->addMenu("&Theme");
  auto* const group = new QActionGroup(themes);
  for (const auto& [theme, name] :
       {std::pair(Theme::system, "&System"), {Theme::light, "&Light"}, {Theme::dark, "&Dark"}}) {
    QAction* const action = group->addAction(add(themes, name, {}, [chosen = theme] {
      QSettings().setValue("theme", int(chosen));
      apply_theme(chosen);
    }));
    action->setCheckable(true);
    action->setChecked(QSettings().value("theme").toInt() == int(theme));
  }
  add(menu, "F&ull screen", {{"F11"}}, [&] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); });
}

void add_help_menu(QMainWindow& window) {
  add(window.menuBar()->addMenu("&Help"), "&About fpmkit", {QKeySequence::HelpContents}, [&] {
    auto* const box = new QMessageBox(
        QMessageBox::NoIcon, "About fpmkit",
        "<h3>fpmkit " + text_of(program_version()) +
            "</h3><p>Fourier ptychographic microscopy: from frames lit by an LED board to amplitude and phase.</p>"
            "<p>On a picture, scroll to zoom, drag to pan and double-click to fit. The right button pans with every "
            "tool. Rest the pointer on a setting to see what it takes.</p><p>Built on Qt " QT_VERSION_STR ".</p>",
        QMessageBox::Ok, &window);
    box->setIconPixmap(logo(64));
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
  });
}

}  // namespace

void add_menus(QMainWindow& window, Commands& commands, const Choice& tabs) {
  add_file_menu(window, commands);
  add_run_menu(window, commands);
  add_view_menu(window, tabs);
  add_help_menu(window);
}

}  // namespace fpmkit::viewer
