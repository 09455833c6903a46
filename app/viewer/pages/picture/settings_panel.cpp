#include <QCheckBox>
#include <QSlider>

#include "app/viewer/pages/fields.hpp"
#include "app/viewer/pages/picture/panels.hpp"
#include "app/viewer/widgets/plot.hpp"

namespace fpmkit::viewer {
namespace {

constexpr int steps_each_way = 100;

class SettingsPanel final : public Page {
 public:
  explicit SettingsPanel(Commands& all_commands) : Page(all_commands) {
    slider_->setObjectName("focus slider");
    slider_->setRange(-steps_each_way, steps_each_way);
    slider_->setToolTip(tip("Solve the region again at another plane, in µm. Without a region, the middle is taken."));
    connect(slider_, &QSlider::valueChanged, this, [this](int step) { focus_at(step); });
    measure_->setObjectName(measure_->text());
    measure_->setToolTip(tip("Also solve a site twice, each time from half of its pixels, and see how far they agree"));
    connect(measure_, &QCheckBox::clicked, this, [this](bool on) { session.set_processing({session.options(), on}); });
    automatic_->setProperty("role", "segment");
    fill(this, column({growing(side_panel({label("Settings", "heading"), warning_, form_, measure_, nullptr}, 280)),
                       progress_part()}));
    layout()->itemAt(0)->widget()->layout()->setSpacing(0);

    session.listen({Change::opened}, [this] { form_->refresh(true); });
    follow({Change::settings, Change::capture, Change::calibration, Change::result}, [this] { show_settings(); });
    follow({Change::diagnosis, Change::capture, Change::calibration}, [this] { show_warning(); });
    follow({Change::live, Change::result}, [this] { show_convergence(); });
  }

 private:
  QWidget* progress_part() {
    focus_ =
        column({row({label("Focus", "heading"), nullptr, automatic_}), slider_, row({growing(plane_), sharpness_})});
    focus_->layout()->setSpacing(2);
    sharpness_->setWordWrap(false);
    sharpness_->setToolTip(tip("Of the region's amplitude. It peaks where an absorbing specimen is in focus."));
    convergence_->setFixedHeight(130);
    QWidget* const part = column({focus_, convergence_}, 12);
    part->setProperty("role", "footer");
    return part;
  }

  const Optics& optics() const { return session.data().microscope().optics; }

  double aperture() const {
    const auto& kept = session.data().calibration;
    const double found = kept ? kept->found.profile.pose.numerical_aperture : 0;
    const double na = found > 0 ? found : session.options().numerical_aperture.value_or(optics().numerical_aperture);
    return na > 0 ? na : 0.1;
  }

  /// The slider spans about two depths of field each way.
  double step_um() const { return round_step(3e6 * optics().wavelength_m / std::pow(aperture(), 2) / steps_each_way); }

  /// Null unless a calibration applies.
  const PupilField* found_pupil() const {
    const auto& kept = session.data().calibration;
    return kept && kept->found.succeeded && session.options().calibrate ? &kept->found.profile.pupil : nullptr;
  }

  /// The plane in the slider's middle: the calibration's, at the region.
  double found_um() const {
    if (!found_pupil()) return 0;
    const Microscope& microscope = session.data().microscope();
    const QPointF centre = rectangle_of(session.options().roi.value_or(whole(microscope.frame))).center();
    const PupilModel pupil = found_pupil()->at(microscope.place_m({centre.y(), centre.x()}));
    return 1e6 * pupil.phase_rad[zernike::defocus] / zernike::defocus_rad_per_m(aperture(), optics().wavelength_m);
  }

  void focus_at(int step) {
    if (!session.data().capture) return;
    Options options = session.options();
    options.defocus_um = std::round(1e3 * (std::round(found_um() / step_um()) + step) * step_um()) / 1e3;
    if (!options.roi) options.roi = middle_of(session.data().microscope().frame, quick_region_side);
    session.set_options(options);
  }

  void show_settings() {
    form_->refresh();
    const bool only_result = session.has_only_result();
    measure_->setChecked(only_result ? session.result()->report().evidence.resolution_m.has_value()
                                     : session.processing().measure_resolution);
    form_->set_editable(!only_result);
    measure_->setEnabled(!only_result);
    focus_->setVisible(!only_result);
    focus_->setEnabled(session.data().capture != nullptr);
    const std::optional<double>& defocus_um = session.options().defocus_um;
    automatic_->setEnabled(defocus_um.has_value());
    const std::shared_ptr<Outcome>& region = session.region_result();
    sharpness_->setText(region && region->sharpness ? "sharpness " + number(100 * *region->sharpness) : "");
    if (!session.data().capture) return plane_->clear();
    plane_->setText(defocus_um                                       ? number(*defocus_um) + " µm"
                    : found_pupil()                                  ? number_to(found_um(), 0.1) + " µm, as found"
                    : session.request().processing.options.calibrate ? "automatic"
                                                                     : "not searched for");
    const QSignalBlocker quiet(slider_);
    slider_->setValue(defocus_um ? int(std::lround(*defocus_um / step_um() - std::round(found_um() / step_um()))) : 0);
  }

  void show_warning() {
    const std::optional<Diagnosis>& diagnosis = session.data().diagnosis;
    const Severity verdict = diagnosis ? diagnosis->verdict() : Severity::ok;
    const auto& kept = session.data().calibration;
    QStringList lines;
    if (session.has_only_result()) lines << "As this result was solved. Open its frames to solve again.";
    if (verdict == Severity::fatal) lines << "These data cannot work as they are. Set-up says why.";
    if (verdict == Severity::warning) lines << "▲ Set-up has a warning on these data.";
    if (kept && !kept->found.succeeded)
      lines << "▲ The LEDs were not found, so they are taken as stated. Calibration says why.";
    warning_->setText(lines.join('\n'));
    warning_->setVisible(!lines.isEmpty());
    restyle(warning_, "role", verdict == Severity::fatal ? "problem" : "muted");
  }

  void show_convergence() {
    Series series{.first_x = 1,
                  .x_title = "sweep",
                  .y_title = "Residual",
                  .placeholder = "The residual is plotted here as the solver runs"};
    if (session.result()) series.values = session.result()->report().residual_per_sweep;
    if (const std::optional<LivePicture>& live = session.live()) series.values = live->residual_per_sweep;
    // Each batch of tiles starts without residuals, and the plot is not to blink.
    if (!session.live() || !series.values.empty()) convergence_->set_series(series);
  }

  Form* form_ = new Form("options", option_fields(session));
  QCheckBox* measure_ = new QCheckBox("Measure the resolution");
  QWidget* focus_ = nullptr;
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QLabel *warning_ = label({}, "", "warning"), *plane_ = label({}, "muted", "plane"),
         *sharpness_ = label({}, "muted", "sharpness");
  QPushButton* automatic_ = button("Reset", "Go back to the focus that calibration finds", [this] {
    Options options = session.options();
    options.defocus_um.reset();
    session.set_options(options);
  });
  Plot* convergence_ = new Plot("convergence");
};

}  // namespace

QWidget* make_settings_panel(Commands& commands) { return new SettingsPanel(commands); }

}  // namespace fpmkit::viewer
