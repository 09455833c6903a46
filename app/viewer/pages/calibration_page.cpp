#include <QGridLayout>
#include <numbers>

#include "app/viewer/pages/page.hpp"
#include "app/viewer/widgets/led_map.hpp"

namespace fpmkit::viewer {
namespace {

struct PoseLine {
  const char *name, *unit;
  double (*value)(const Pose&);
};
constexpr double degrees = 180 / std::numbers::pi;
constexpr PoseLine pose_lines[] = {
    {"Shift along rows", "mm", [](const Pose& pose) { return 1e3 * pose.shift_m.row; }},
    {"Shift along columns", "mm", [](const Pose& pose) { return 1e3 * pose.shift_m.column; }},
    {"Rotation", "degrees", [](const Pose& pose) { return degrees * pose.rotation_rad; }},
    {"Change of height", "%", [](const Pose& pose) { return 100 * pose.height_change; }},
    {"Tilt along rows", "degrees", [](const Pose& pose) { return degrees * pose.tilt_rad.row; }},
    {"Tilt along columns", "degrees", [](const Pose& pose) { return degrees * pose.tilt_rad.column; }},
    {"Added curvature", "per m", [](const Pose& pose) { return pose.field_curvature_per_m; }},
    {"Objective's NA", "", [](const Pose& pose) { return pose.numerical_aperture; }},
};

class CalibrationPage final : public Page {
 public:
  explicit CalibrationPage(Commands& all_commands) : Page(all_commands) {
    auto* const table = new QWidget;
    auto* const grid = new QGridLayout(table);
    grid->setContentsMargins({});
    grid->setColumnStretch(0, 1);
    grid->setHorizontalSpacing(10);
    for (const PoseLine& line : pose_lines) {
      const int index = int(cells_.size());
      const auto [value, error] = cells_.emplace_back(label({}, "", line.name), label({}, "muted"));
      value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
      error->setToolTip("One standard deviation");
      int place = 0;
      for (QLabel* const cell : {label(line.name), value, error, label(line.unit, "muted")}) {
        cell->setWordWrap(false);
        grid->addWidget(cell, index, place++);
      }
    }
    notes_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QWidget* const panel =
        side_panel({label("Calibration", "heading"),
                    label("It finds the board's true pose, the NA and the focus from the frames. The first "
                          "reconstruction does this by itself, and later ones reuse what was found.",
                          "muted"),
                    row({calibrate_, load_, save_}), section("The pose, against the stated one"), table,
                    section("Findings"), notes_, nullptr},
                   400);
    fill(this,
         split("calibration", Qt::Horizontal, {panel, growing(column({card("Stated and found LEDs", map_)}, 10))}));
    follow({Change::capture, Change::calibration, Change::result}, [this] { show_calibration(); });
    follow({Change::capture, Change::job}, [this] { calibrate_->setEnabled(session.can_solve()); });
  }

 private:
  void show_calibration() {
    const DataSet& opened = session.data();
    const Calibration* const own = commands.calibration();
    std::optional<Calibration> shown = own ? std::optional(*own) : std::nullopt;
    if (!shown && opened.capture && opened.capture->profile)
      shown = {.profile = *opened.capture->profile, .succeeded = true, .notes = {"from the loaded profile"}};
    load_->setEnabled(!opened.input.paths.empty());
    save_->setEnabled(own && own->succeeded);

    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const double error = shown ? pose_lines[i].value(shown->uncertainty) : 0;
      cells_[i].first->setText(
          number_to(shown && shown->succeeded ? pose_lines[i].value(shown->profile.pose) : NAN, error / 10));
      cells_[i].second->setText(error > 0 ? "± " + number_to(error, error / 10) : "");
    }
    QStringList notes;
    for (const std::string& note : shown ? shown->notes : std::vector<std::string>{"not calibrated yet"})
      notes << capitalised(text_of(note)) + ".";
    notes_->setText(notes.join("\n\n"));
    map_->set_chart(chart_of(shown ? &shown->profile : nullptr));
  }

  LedChart chart_of(const Profile* profile) const {
    LedChart chart{.style = LedChart::Style::moves, .placeholder = "Finish the set-up first"};
    if (session.data().capture) {
      const Microscope& stated = session.data().microscope();
      try {
        const Microscope found = profile ? apply_profile(*profile, stated) : stated;
        chart.directions = directions_of(found.leds);
        chart.aperture = found.optics.numerical_aperture;
        // Without the flips, lines would cross the whole board and hide the rest.
        if (profile) chart.stated = directions_of(apply_profile({profile->orientation}, stated).leds);
      } catch (const Error& mismatch) {
        chart.placeholder = text_of(mismatch.what());
      }
    } else if (session.result()) {
      const Report& report = session.result()->report();
      chart.directions = report.illumination_na;
      chart.aperture = report.optics.numerical_aperture;
      if (profile) chart.stated = report.evidence.stated_illumination_na;
    }
    return chart;
  }

  std::vector<std::pair<QLabel*, QLabel*>> cells_;  ///< a value and its uncertainty
  LedMap* map_ = new LedMap("calibration map");
  QLabel* notes_ = label({}, "", "calibration notes");
  QPushButton* calibrate_ = button("Calibrate", "Calibrate from these frames alone", [this] { commands.calibrate(); });
  QPushButton* load_ = button("Load profile…", "Take the geometry from a profile, and find only the focus",
                              [this] { commands.load_profile(); });
  QPushButton* save_ = button("Save profile…", "Keep this calibration for other data from this microscope",
                              [this] { commands.save_profile(); });
};

}  // namespace

QWidget* make_calibration_page(Commands& commands) { return new CalibrationPage(commands); }

}  // namespace fpmkit::viewer
