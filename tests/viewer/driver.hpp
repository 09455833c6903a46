#pragma once

#include <gmock/gmock.h>

#include <QMessageBox>

#include "app/viewer/widgets/canvas.hpp"
#include "app/viewer/window/main_window.hpp"
#include "datasets/settings.hpp"
#include "tests/support/temporary_folder.hpp"

namespace fpmkit::viewer {

/// A real window, worked with the mouse and the keys. A step that cannot be taken throws, which ends the test.
class WindowTest : public testing::Test {
 protected:
  WindowTest();
  ~WindowTest() override;
  /// A new window and session, with the settings that the last one left.
  void restart();

  /// 5 x 5 LEDs, which lie 0.5 mm to the right of where they are stated, over 64 x 80 pixels of tissue.
  static SimulationSettings scene();
  std::filesystem::path make_stack(const std::string& name = "stack.h5", double wavelength_m = 532e-9,
                                   Phantom phantom = scene().phantom) const;
  std::filesystem::path make_tiff_folder(const std::string& name) const;
  /// Runs shell text in the folder, with fpmkit on the path, and returns its status.
  int run_shell(const std::string& command) const;

  /// The visible one of this name.
  template <class Widget = QWidget>
  Widget& find(const QString& name) const {
    return dynamic_cast<Widget&>(find_widget(name));
  }
  bool is_shown(const QString& name) const;
  std::string text(const QString& label_name) const { return find<QLabel>(label_name).text().toStdString(); }
  Canvas& picture() const { return find<Canvas>("picture"); }

  void click(const QString& name) const;
  static void click(QWidget& widget, QPointF place);
  static void drag(QWidget& widget, QPointF from, QPointF to);
  static void hover(QWidget& widget, QPointF place);
  void press(const QString& keys) const;
  void type(const QString& name, const QString& words) const;
  void drop(const std::vector<std::filesystem::path>& paths) const;
  /// To the file dialog that is open.
  void give_name(const std::filesystem::path& path, const QString& filter = {}) const;
  void answer(QMessageBox::StandardButton button) const;

  static void wait_until(const std::function<bool()>& condition);
  /// Until no job runs, and all is drawn.
  void settle() const;
  /// Opens a stack and sets it up for two sweeps without calibration.
  void open_for_quick_solves(const std::filesystem::path& stack) const;
  void solve() const;

  TemporaryFolder folder;
  std::unique_ptr<Session> session;
  std::unique_ptr<MainWindow> window;

 private:
  QWidget& find_widget(const QString& name) const;
};

}  // namespace fpmkit::viewer
