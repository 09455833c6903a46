#include "tests/viewer/driver.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QMimeData>
#include <QSettings>
#include <QTest>

#include "app/pipeline/simulate_file.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "tests/support/input_files/input_files.hpp"

namespace fpmkit::viewer {
namespace {

namespace fs = std::filesystem;

void activate(QWidget& window) {
  window.activateWindow();
  if (!QTest::qWaitForWindowActive(&window, 30'000)) throw std::runtime_error("a window did not get the focus");
}

void move_mouse(QWidget& widget, QPointF place, Qt::MouseButtons buttons) {
  QMouseEvent event(QEvent::MouseMove, place, widget.mapToGlobal(place), Qt::NoButton, buttons, {});
  QApplication::sendEvent(&widget, &event);
}

template <class Dialog>
Dialog* open_dialog() {
  return qobject_cast<Dialog*>(QApplication::activeModalWidget());
}

}  // namespace

WindowTest::WindowTest() {
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, name_of(folder / "settings"));
  restart();
}

WindowTest::~WindowTest() { QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete); }

void WindowTest::restart() {
  window.reset();
  session = std::make_unique<Session>(folder / "scratch", folder / "kept profiles");
  window = std::make_unique<MainWindow>(*session);
  window->show();
  activate(*window);
}

SimulationSettings WindowTest::scene() {
  return {.frame = {64, 80},
          .board = {.leds_per_side = 5},
          .phantom = Phantom::tissue,
          .misalignment = {.shift_m = {0, 0.5e-3}}};
}

fs::path WindowTest::make_stack(const std::string& name, double wavelength_m, Phantom phantom) const {
  SimulationJob job{.stack = folder / name, .settings = scene()};
  job.settings.optics.wavelength_m = wavelength_m;
  job.settings.phantom = phantom;
  simulate_file(job);
  return folder / name;
}

fs::path WindowTest::make_tiff_folder(const std::string& name) const {
  const Capture capture = open_input({.paths = {make_stack("source.h5")}});
  const auto [rows, columns] = scene().frame;
  create_directory(folder / name);
  for (int frame = 0; frame < capture.channels[0]->info().frame_count(); ++frame) {
    const std::vector<float> counts = read_image(*capture.channels[0], frame, {0, 0, rows, columns}).pixels;
    const Picture page{.extent = {rows, columns}, .values = {counts.begin(), counts.end()}};
    save_tiff(folder / name / fmt::format("led {}.tif", frame + 1), {&page, 1});
  }
  return folder / name;
}

int WindowTest::run_shell(const std::string& command) const {
  const std::string script = fmt::format("cd {} && PATH={}:$PATH && {}", shell_word(folder.path().string()),
                                         shell_word(FPMKIT_PROGRAM_FOLDER), command);
  return std::system(script.c_str());  // NOLINT(bugprone-command-processor): the shell's reading is what is tested
}

bool WindowTest::is_shown(const QString& name) const {
  return std::ranges::any_of(window->findChildren<QWidget*>(name), &QWidget::isVisible);
}

QWidget& WindowTest::find_widget(const QString& name) const {
  QCoreApplication::sendPostedEvents();
  for (QWidget* const widget : window->findChildren<QWidget*>(name)) {
    if (widget->isVisible()) return *widget;
  }
  throw std::runtime_error("nothing called \"" + name.toStdString() + "\" is shown");
}

void WindowTest::click(const QString& name) const {
  QWidget& widget = find(name);
  if (!widget.isEnabled()) throw std::runtime_error("\"" + name.toStdString() + "\" is disabled");
  click(widget, QPointF(8, widget.height() / 2.0));
}

void WindowTest::click(QWidget& widget, QPointF place) {
  QTest::mouseClick(&widget, Qt::LeftButton, {}, place.toPoint());
}

void WindowTest::drag(QWidget& widget, QPointF from, QPointF to) {
  QTest::mousePress(&widget, Qt::LeftButton, {}, from.toPoint());
  for (const double share : {0.5, 1.0}) move_mouse(widget, (from + share * (to - from)).toPoint(), Qt::LeftButton);
  QTest::mouseRelease(&widget, Qt::LeftButton, {}, to.toPoint());
}

void WindowTest::hover(QWidget& widget, QPointF place) { move_mouse(widget, place, {}); }

void WindowTest::press(const QString& keys) const {
  activate(*window);
  QTest::keySequence(window->focusWidget() ? window->focusWidget() : window.get(), QKeySequence(keys));
}

void WindowTest::type(const QString& name, const QString& words) const {
  auto& line = find<QLineEdit>(name);
  activate(*window);
  click(line, {8, 8});
  QTest::keySequence(&line, QKeySequence::SelectAll);
  QTest::keyClick(&line, Qt::Key_Delete);
  QTest::keyClicks(&line, words);
  QTest::keyClick(&line, Qt::Key_Tab);
}

void WindowTest::drop(const std::vector<fs::path>& paths) const {
  QList<QUrl> urls;
  for (const fs::path& path : paths) urls << QUrl::fromLocalFile(name_of(path));
  QMimeData data;
  data.setUrls(urls);
  QDragEnterEvent entering({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &entering);
  QDropEvent dropping({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  if (entering.isAccepted()) QApplication::sendEvent(window.get(), &dropping);
}

void WindowTest::give_name(const fs::path& path, const QString& filter) const {
  wait_until([] { return open_dialog<QFileDialog>() != nullptr; });
  QFileDialog* const dialog = open_dialog<QFileDialog>();
  if (!filter.isEmpty()) QTest::keyClicks(dialog->findChild<QComboBox*>("fileTypeCombo"), filter);
  auto* const line = dialog->findChild<QLineEdit*>("fileNameEdit");
  line->setText(name_of(path));  // typing would list each folder on the way
  QTest::keyClick(line, Qt::Key_Return);
}

void WindowTest::answer(QMessageBox::StandardButton button) const {
  wait_until([=] { return open_dialog<QMessageBox>() && open_dialog<QMessageBox>()->button(button); });
  click(*open_dialog<QMessageBox>()->button(button), {8, 8});
}

void WindowTest::wait_until(const std::function<bool()>& condition) {
  if (!QTest::qWaitFor(condition, 240'000)) throw std::runtime_error("what was waited for did not happen");
}

void WindowTest::settle() const {
  wait_until([this] {
    QCoreApplication::processEvents();
    return !session->mailbox().expects_more();
  });
}

void WindowTest::open_for_quick_solves(const fs::path& stack) const {
  drop({stack});
  settle();
  click("calibrate");
  click("Measure the resolution");
  type("iterations", "2");
}

void WindowTest::solve() const {
  click("Reconstruct");
  settle();
  if (is_shown("failure")) throw std::runtime_error(text("failure"));
}

}  // namespace fpmkit::viewer

int main(int count, char** words) {
  testing::InitGoogleTest(&count, words);
  qputenv("QT_XCB_GL_INTEGRATION", "none");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const QApplication application(count, words);
  QApplication::setOrganizationName("fpmkit-test");
  QApplication::setQuitOnLastWindowClosed(false);
  // Left to itself, oneTBB's last worker takes the pool down during the exit, which ThreadSanitizer takes for a race.
  tbb::task_scheduler_handle workers{tbb::attach{}};
  const int status = RUN_ALL_TESTS();
  tbb::finalize(workers, std::nothrow);
  return status;
}
