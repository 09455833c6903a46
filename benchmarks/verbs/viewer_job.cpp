// Does in the viewer's real window, drawn off screen, what the command line would:
// VERB INPUT... [-o OUTPUT] [--key=value...].

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <QTimer>
#include <map>

#include "app/viewer/window/main_window.hpp"

namespace fpmkit::viewer {
namespace {

void settle(Session& session) {
  QTimer tick;
  tick.start(4);
  while (session.mailbox().expects_more()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void do_job(const std::filesystem::path& folder, std::string_view verb, std::span<char*> words) {
  Commands::Paths paths;
  Options options;
  std::map<std::string, std::string> setup;
  for (const std::string word : words) {
    if (!word.starts_with("-")) paths.emplace_back(word);
    if (!word.starts_with("--")) continue;
    const std::string key = word.substr(2, word.find('=') - 2), value = word.substr(key.size() + 3);
    const auto option = std::ranges::find(option_table(), key, &OptionSpec::key);
    option == option_table().end() ? void(setup[key] = value) : option->set(options, value);
  }
  const std::filesystem::path output = paths.back();
  if (verb != "inspect") paths.pop_back();

  Session session(folder, folder);
  MainWindow window(session);
  session.mailbox().on_failure = [](const std::string& message) { throw Error(message); };
  window.show();
  session.set_options(options);
  session.open(paths);
  settle(session);
  session.set_options(options);  // opening has reset those that belong to one data set
  for (const auto& [key, value] : setup) session.state(key, value);
  settle(session);
  if (verb == "calibrate") session.calibrate();
  if (verb == "reconstruct") window.commands().reconstruct();
  settle(session);
  if (verb == "calibrate") {
    session.save_profile(session.data().calibration.value_or(KeptCalibration{}).found, output);
  } else if (verb != "inspect") {
    session.save(session.result(), output, {}, [] {});
    settle(session);
  }
}

}  // namespace
}  // namespace fpmkit::viewer

int main(int count, char** words) try {
  using namespace fpmkit::viewer;
  if (count < 3) throw fpmkit::Error("fpmkit-bench runs this program");
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");  // of what that platform lacks
  const QApplication application(count, words);
  const QTemporaryDir folder;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
  QApplication::setOrganizationName("fpmkit-bench");
  do_job(path_of(folder.path()), words[1], std::span(words, count).subspan(2));
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "fpmkit-bench-viewer-job: %s\n", failure.what());
  return 1;
}
