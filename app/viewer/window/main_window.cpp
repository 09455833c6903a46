#include "app/viewer/window/main_window.hpp"

#include <QCloseEvent>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>

#include "app/viewer/pages/page.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {
namespace {

QString splitter_key(const QSplitter& splitter) { return "layout/" + splitter.objectName(); }

}  // namespace

MainWindow::MainWindow(Session& session) : session_(session), commands_(session, *this), pages_(new QStackedWidget) {
  apply_theme(Theme(QSettings().value("theme").toInt()));
  setWindowIcon(logo(128));
  setAcceptDrops(true);
  poll_.setInterval(8);
  connect(&poll_, &QTimer::timeout, this, [this] {
    session_.mailbox().deliver();
    if (!session_.mailbox().expects_more()) poll_.stop();
  });
  session.mailbox().on_work_started = [this] {
    if (!poll_.isActive()) poll_.start();
  };
  commands_.show_picture = [this] { turn_to(picture); };
  commands_.dismiss_failure = [this] { banner_->hide(); };
  add_status_bar(*this, commands_);
  session.listen({Change::opened}, [this] { commands_.remember_opened(); });

  for (const auto make : {make_start_page, make_setup_page, make_raw_page, make_calibration_page, make_picture_page,
                          make_trust_page, make_queue_page})
    pages_->addWidget(make(commands_));
  setCentralWidget(column({make_tab_bar(), make_banner(), growing(pages_)}));
  centralWidget()->layout()->setSpacing(0);
  banner_->hide();
  add_menus(*this, commands_, *tabs_);

  session.listen({Change::capture, Change::settings, Change::result, Change::job}, [this] { refresh(); });
  session.listen({Change::opened}, [this] { turn_to(picture); });
  // Only that page says what is amiss.
  session.listen({Change::capture}, [this] {
    if (tabs_->chosen() != setup && (session_.data().incomplete || !session_.data().problem.empty())) turn_to(setup);
  });
  session.listen({Change::settings}, commands_.dismiss_failure);
  turn_to(start);
  refresh();
  restore_layout();
}

QWidget* MainWindow::make_tab_bar() {
  tabs_ = new Choice(
      {{"Start", "Open data"},
       {"Set-up", "The microscope, and whether the data can work"},
       {"Raw data", "The frames as they were recorded"},
       {"Calibration", "Where the LEDs really are"},
       {"Picture", "Reconstruct, and look at the result"},
       {"Trust", "Aberrations, focus, residuals and resolution"},
       {"Queue", "Reconstruct many data sets, or follow a folder"}},
      [this](int tab) { turn_to(tab); }, "tab");
  reconstruct_ = button("Reconstruct", "Solve the whole field, or the region if there is one (Ctrl+R)",
                        [this] { commands_.reconstruct(); });
  reconstruct_->setProperty("role", "primary");
  QWidget* const bar = row({tabs_, nullptr, reconstruct_});
  bar->layout()->setContentsMargins(4, 0, 10, 1);
  bar->setProperty("role", "bar");
  return bar;
}

QWidget* MainWindow::make_banner() {
  QLabel* const message = label({}, "", "failure");
  message->setTextInteractionFlags(Qt::TextSelectableByMouse);
  message->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  message->setWordWrap(true);
  banner_ = row({growing(message), button("Dismiss", "Hide this message", commands_.dismiss_failure)}, 10);
  banner_->setProperty("role", "failure");
  session_.mailbox().on_failure = [this, message](const std::string& words) {
    const QString text = text_of(words).left(1500);
    message->setText(text.startsWith("cannot") ? "C" + text.mid(1) : text);
    banner_->show();
  };
  return banner_;
}

void MainWindow::turn_to(int tab) {
  tabs_->choose(tab);
  pages_->setCurrentIndex(tab);
  pages_->currentWidget()->setFocus();
}

void MainWindow::refresh() {
  const DataSet& opened = session_.data();
  const bool has_frames = !opened.input.paths.empty(), has_result = session_.result() != nullptr;
  tabs_->entry(setup)->setEnabled(has_frames);
  tabs_->entry(raw)->setEnabled(has_frames);
  tabs_->entry(calibration)->setEnabled(has_frames || has_result);
  tabs_->entry(picture)->setEnabled(has_frames || has_result);
  tabs_->entry(trust)->setEnabled(has_result);
  if (!tabs_->entry(tabs_->chosen())->isEnabled()) turn_to(picture);
  reconstruct_->setEnabled(session_.can_solve());
  reconstruct_->setText(session_.options().roi ? "Reconstruct region" : "Reconstruct");
  setWindowTitle(opened.name.empty() ? "fpmkit[*]" : text_of(opened.name).replace("[*]", "[*][*]") + "[*] – fpmkit");
  setWindowModified(!session_.unsaved_results().empty());
}

void MainWindow::restore_layout() {
  const QSettings settings;
  if (!restoreGeometry(settings.value("layout/window").toByteArray()))
    resize(QSize(1500, 940).boundedTo(screen()->availableSize() - QSize(0, 30)));
  for (QSplitter* const splitter : pages_->findChildren<QSplitter*>())
    splitter->restoreState(settings.value(splitter_key(*splitter)).toByteArray());
}

void MainWindow::save_layout() const {
  QSettings settings;
  settings.setValue("layout/window", saveGeometry());
  for (const QSplitter* const splitter : pages_->findChildren<QSplitter*>())
    settings.setValue(splitter_key(*splitter), splitter->saveState());
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (may_close_) {
    for (Job* const job : session_.jobs()) session_.cancel(*job);
    poll_.stop();
    return save_layout();
  }
  event->ignore();
  commands_.confirm_leaving(session_.jobs(), [this] {
    may_close_ = true;
    QTimer::singleShot(0, this, &QWidget::close);
  });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) { accept_paths(*event); }
void MainWindow::dropEvent(QDropEvent* event) { commands_.open(accept_paths(*event)); }

}  // namespace fpmkit::viewer
