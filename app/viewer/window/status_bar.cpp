#include <QProgressBar>
#include <QStatusBar>

#include "app/viewer/window/main_window.hpp"

namespace fpmkit::viewer {
namespace {

QString describe(const Job& job) {
  QString text = text_of(job.title());
  if (!job.stage().empty() && !text.contains(text_of(job.stage()), Qt::CaseInsensitive))
    text += ": " + text_of(job.stage());
  const std::optional<double> left_s = job.seconds_left();
  if (!left_s) return text + "…";
  return text + ", about " +
         (*left_s < 90 ? QString("%1 s").arg(std::ceil(*left_s)) : QString("%1 min").arg(std::round(*left_s / 60))) +
         " left";
}

}  // namespace

void add_status_bar(QMainWindow& window, Commands& commands) {
  Session& session = commands.session();
  QLabel *const message = label({}, "", "status"), *const activity = label({}, "muted", "activity");
  for (QLabel* const text : {message, activity}) text->setWordWrap(false);
  message->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  message->setIndent(8);
  commands.say = [message](const QString& text) { message->setText(text); };

  auto* const bar = new QProgressBar;
  bar->setRange(0, 1000);
  bar->setTextVisible(false);
  bar->setFixedWidth(200);
  QPushButton* const cancel = button("Cancel", "Stop this work (Esc)", [&commands] { commands.cancel(); });
  QWidget* const progress = row({activity, bar, cancel});
  QStatusBar& status = *window.statusBar();
  status.setSizeGripEnabled(false);
  status.setFixedHeight(window.fontMetrics().height() + 14);
  status.setContentsMargins(0, 0, 8, 0);
  status.addWidget(message, 1);
  status.addPermanentWidget(progress);
  progress->hide();
  session.listen({Change::job}, [=, &session] {
    const Job* const job = session.running_job();
    progress->setVisible(job != nullptr);
    if (!job) return;
    activity->setText(describe(*job));
    bar->setValue(int(1000 * job->done()));
  });
}

}  // namespace fpmkit::viewer
