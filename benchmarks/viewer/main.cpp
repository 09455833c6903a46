// Times the viewer's real window. It needs a display, such as xvfb-run's, and 2.2 GB in the temporary folder.

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <QApplication>
#include <QScreen>
#include <QSettings>
#include <QTemporaryDir>
#include <QTimer>
#include <random>

#include "app/pipeline/simulate_file.hpp"
#include "app/viewer/widgets/canvas.hpp"
#include "app/viewer/window/main_window.hpp"
#include "benchmarks/table.hpp"
#include "io/result_writer.hpp"

namespace fpmkit::viewer {
namespace {

namespace fs = std::filesystem;

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return double(now.tv_sec) + 1e-9 * double(now.tv_nsec);
}

/// CPU time says what a quiet machine would show, where this one is busy.
struct Timing {
  double wall_s = 0, cpu_s = 0;
};

Timing timed(clockid_t cpu_clock, const std::function<void()>& work) {
  const double start_s = seconds_on(cpu_clock), wall_s = seconds_of(work);
  return {wall_s, seconds_on(cpu_clock) - start_s};
}

/// Notes the longest that one event has held the interface's thread.
class Application final : public QApplication {
 public:
  using QApplication::QApplication;
  Timing longest;

  bool notify(QObject* receiver, QEvent* event) override {
    if (std::this_thread::get_id() != own_thread_) return QApplication::notify(receiver, event);
    bool handled = false;
    const Timing taken = timed(CLOCK_THREAD_CPUTIME_ID, [&] { handled = QApplication::notify(receiver, event); });
    longest = {std::max(longest.wall_s, taken.wall_s), std::max(longest.cpu_s, taken.cpu_s)};
    return handled;
  }

 private:
  std::thread::id own_thread_ = std::this_thread::get_id();
};

struct Viewer {
  explicit Viewer(const fs::path& folder) : session(folder, folder) {
    session.mailbox().on_failure = [](const std::string& message) { throw Error(message); };
    window.setGeometry(window.screen()->geometry());
    window.show();
    wait_until([start_s = seconds_on(CLOCK_MONOTONIC)] { return seconds_on(CLOCK_MONOTONIC) > start_s + 0.5; });
  }

  /// And then until it is drawn.
  static void wait_until(const std::function<bool()>& condition) {
    QTimer tick;
    tick.start(4);
    while (!condition()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::sendPostedEvents();
    QApplication::processEvents();
  }
  void settle() {
    do wait_until([&] { return !session.mailbox().expects_more(); });
    while (session.mailbox().expects_more());
  }

  Session session;
  MainWindow window{session};
  Canvas& picture = dynamic_cast<Canvas&>(*window.findChild<QWidget*>("picture"));
};

void print_timing(const std::string& name, Timing timing, std::optional<Target> target_ms = {}) {
  print_figure(name, 1e3 * timing.wall_s, "ms", target_ms);
  print_figure("  its CPU time", 1e3 * timing.cpu_s, "ms");
}

void write_large_result(const fs::path& path, int side) {
  const Report report{.settings = {.upsample = 4, .roi = Region{0, 0, side / 4, side / 4}},
                      .optics = SimulationSettings().optics,
                      .extent = {side, side},
                      .pixel_size_m = 0.4e-6,
                      .synthetic_na = 0.5,
                      .illumination_na = {{}},
                      .residual_per_led = {0.1f},
                      .residual_per_sweep = {0.1f},
                      .tile_grid = {1, 1},
                      .tiles = {{.pupil = Image<Complex>({1, 1}), .zernike_rad = {0}}}};
  std::mt19937 random;
  std::vector<float> values(std::size_t(2) * side);
  for (float& value : values) value = float(random() % 100);
  const std::unique_ptr<ResultSink> sink = make_result_writer(OutputFile(path));
  sink->begin(report.extent);
  for (int row = 0; row < side; ++row) {
    const std::span<const float> line = std::span(values).subspan(random() % side, side);
    sink->write_rows(row, line, line);
  }
  sink->finish(report);
}

void drop_from_cache(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY);
  fdatasync(file);
  posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  close(file);
}

Timing time_opening(Viewer& viewer, const fs::path& path) {
  return timed(CLOCK_PROCESS_CPUTIME_ID, [&] {
    viewer.window.commands().open({path});
    Viewer::wait_until([&] { return !viewer.picture.scenery().sheets.empty(); });
  });
}

void time_looking(const fs::path& folder) {
  print_heading("A result of 16384 x 16384 pixels");
  const fs::path path = folder / "large.h5";
  write_large_result(path, 16384);
  {
    Viewer viewer(folder);
    print_timing("shown, from the page cache", time_opening(viewer, path), Target{Target::at_most, 1000});
    viewer.settle();
    // At 0.72 the most pixels are shaded for each of the screen's.
    for (const double zoom : {0.18, 0.72, 1.0, 3.0}) {
      constexpr int frames = 150;
      viewer.picture.fit();
      viewer.picture.zoom_to_pixels();
      viewer.picture.zoom_by(zoom);
      const Timing taken = timed(CLOCK_THREAD_CPUTIME_ID, [&] {
        for (int frame = 0; frame < frames; ++frame) {
          viewer.picture.pan_by(30 * QPointF(std::cos(frame / 25.0), std::sin(frame / 25.0)));
          viewer.picture.repaint();
          QApplication::processEvents();
        }
      });
      print_figure(fmt::format("panning at {:g}x", zoom), frames / taken.wall_s, "frames/s",
                   Target{Target::at_least, 30});
      print_figure("  the interface's CPU time for a frame", 1e3 * taken.cpu_s / frames, "ms");
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    print_figure("peak resident memory", double(usage.ru_maxrss) * 1024 / 1e6, "MB", Target{Target::at_most, 1000});
  }
  drop_from_cache(path);
  Viewer viewer(folder);
  print_timing("shown, from the disk", time_opening(viewer, path), Target{Target::at_most, 1000});
  remove(path);
}

void time_solving(const fs::path& folder, Application& application) {
  print_heading("A stack of 11 x 11 frames of 512 x 512 pixels, on the CPU");
  simulate_file({.stack = folder / "stack.h5", .settings = {.frame = {512, 512}, .phantom = Phantom::tissue}});
  Viewer viewer(folder);
  viewer.session.set_options({.device = DeviceChoice::cpu});
  viewer.window.commands().open({folder / "stack.h5"});
  viewer.settle();
  application.longest = {};
  viewer.window.commands().reconstruct();
  viewer.settle();
  print_timing("longest block of the interface in a default solve", application.longest, Target{Target::at_most, 50});

  const auto shows_region = [&] { return viewer.picture.scenery().sheets.size() > 1; };
  const Timing first = timed(CLOCK_PROCESS_CPUTIME_ID, [&] {
    viewer.session.set_options({.device = DeviceChoice::cpu, .roi = Region{100, 200, 128, 128}});
    Viewer::wait_until(shows_region);
  });
  print_timing("first picture of a 128 x 128 region, once calibrated", first, Target{Target::at_most, 500});
  print_timing("from there to its result", timed(CLOCK_PROCESS_CPUTIME_ID, [&] { viewer.settle(); }));

  viewer.session.open({folder / "stack.h5"});
  viewer.settle();
  print_timing("first picture of such a region, not yet calibrated",
               timed(CLOCK_PROCESS_CPUTIME_ID,
                     [&] {
                       viewer.session.set_options({.device = DeviceChoice::cpu, .roi = Region{100, 200, 128, 128}});
                       Viewer::wait_until(shows_region);
                     }),
               Target{Target::at_most, 500});
}

}  // namespace
}  // namespace fpmkit::viewer

int main(int count, char** words) try {
  using namespace fpmkit::viewer;
  qputenv("QT_XCB_GL_INTEGRATION", "none");
  Application application(count, words);
  const QTemporaryDir folder;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
  QApplication::setOrganizationName("fpmkit-bench");
  const std::string_view part = count > 1 ? words[1] : "";
  if (part != "solve") time_looking(path_of(folder.path()));
  if (part != "look") time_solving(path_of(folder.path()), application);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "fpmkit-bench-viewer: %s\n", failure.what());
  return 1;
}
