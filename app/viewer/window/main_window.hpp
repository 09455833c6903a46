#pragma once

#include <QMainWindow>
#include <QTimer>

#include "app/viewer/widgets/controls.hpp"
#include "app/viewer/window/commands.hpp"

class QStackedWidget;

namespace fpmkit::viewer {

/// The pages under their tabs, with the menus and the status bar. The session must outlive it, and serves only it.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(Session& session);

  Commands& commands() { return commands_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  enum Tab { start, setup, raw, calibration, picture, trust };

  QWidget* make_tab_bar();
  QWidget* make_banner();
  void turn_to(int tab);
  void refresh();
  void restore_layout();
  void save_layout() const;

  Session& session_;
  Commands commands_;
  QTimer poll_;
  QStackedWidget* pages_;
  Choice* tabs_ = nullptr;
  QPushButton* reconstruct_ = nullptr;
  QWidget* banner_ = nullptr;
  bool may_close_ = false;
};

// menus.cpp and status_bar.cpp
void add_menus(QMainWindow& window, Commands& commands, const Choice& tabs);
void add_status_bar(QMainWindow& window, Commands& commands);

}  // namespace fpmkit::viewer
