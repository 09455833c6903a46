#include <fmt/format.h>

#include <QApplication>
#include <QStandardPaths>
#include <clocale>

#include "app/pipeline/failure.hpp"
#include "app/viewer/window/main_window.hpp"

namespace {

using namespace fpmkit;
using namespace fpmkit::viewer;

constexpr const char* usage = R"(Reconstruct and look at Fourier ptychographic stacks.
Usage: fpmkit-view [INPUT...]

INPUT is a stack, a folder of frames, one of either for each colour, or a result.
)";

int run(int count, char** words) {
  // These must work without a display.
  for (const std::string_view word : std::span(words, count).subspan(1)) {
    if (word == "--help" || word == "-h") fmt::print("{}", usage);
    if (word == "--version") fmt::print("fpmkit-view {}\n", program_version());
    if (word == "--help" || word == "-h" || word == "--version") return 0;
  }
  // Qt itself would abort.
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
    throw Error("there is no display; log in with \"ssh -X\", or use \"fpmkit reconstruct\"");
  // Looking for OpenGL is slow over a forwarded connection, and nothing here needs it.
  qputenv("QT_XCB_GL_INTEGRATION", "none");
  const QApplication application(count, words);
  std::setlocale(LC_NUMERIC, "C");  // Qt has taken the user's, and files' numbers are read with a point
  QApplication::setOrganizationName("fpmkit");
  QApplication::setApplicationName("fpmkit-view");
  QApplication::setDesktopFileName("fpmkit-view");

  Session session(path_of(QStandardPaths::writableLocation(QStandardPaths::CacheLocation)),
                  path_of(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)) / "profiles");
  MainWindow window(session);
  window.show();
  window.commands().open({words + 1, words + count});
  return QApplication::exec();
}

}  // namespace

int main(int count, char** words) try { return run(count, words); } catch (const std::exception& failure) {
  std::fprintf(stderr, "fpmkit-view: %s\n", explain_failure(failure));
  return 1;
}
