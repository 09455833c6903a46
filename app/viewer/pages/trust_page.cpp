#include <QGridLayout>
#include <algorithm>

#include "app/viewer/imaging/views.hpp"
#include "app/viewer/pages/page.hpp"
#include "app/viewer/widgets/annotations.hpp"
#include "app/viewer/widgets/canvas.hpp"
#include "app/viewer/widgets/led_map.hpp"
#include "app/viewer/widgets/plot.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {
namespace {

/// Piston and tilt only move the picture.
constexpr int first_aberration = zernike::oblique_astigmatism;

QString name_of_term(int term) {
  static const QStringList names{"oblique astigmatism",
                                 "defocus",
                                 "straight astigmatism",
                                 "trefoil",
                                 "coma along rows",
                                 "coma along columns",
                                 "trefoil",
                                 "quadrafoil",
                                 "second astigmatism",
                                 "spherical",
                                 "second astigmatism",
                                 "quadrafoil"};
  return names.value(term - first_aberration, QString("of order %1").arg(zernike::order_of(term)));
}

QPointF centre_of(const TileResult& tile) { return {tile.centre_px.column + 0.5, tile.centre_px.row + 0.5}; }

Sheet sheet_of(Image<float> image, const QRectF& place, const Shading& shading) {
  return {std::make_shared<Pyramid>(layer_of(std::move(image))), place, shading};
}

class TrustPage final : public Page {
 public:
  explicit TrustPage(Commands& all_commands) : Page(all_commands) {
    for (Canvas* const canvas : {picture_, focus_}) {
      canvas->on_click = [this](QPointF place) { show_tile(place); };
      canvas->draw_overlay = [this](QPainter& painter, const QTransform& to_screen) {
        draw_circle(painter, {}, to_screen.map(place_), 8, ink::mark);
      };
    }
    residuals_->on_click = [this](int led) {
      if (session.data().capture) session.toggle_frame(led);
    };
    channels_->choose(1);
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins(10, 10, 10, 10);
    grid->setSpacing(8);
    int index = 0;
    for (QWidget* const member :
         {card("Place: click to choose one", picture_, channels_), card("Pupil phase at that place", pupil_),
          card("Zernike terms at that place", terms_, aberration_), card("Focus across the field", focus_),
          card("Residual of each LED", residuals_, advice_),
          card("Resolution and convergence", column({resolution_, growing(convergence_)}))}) {
      member->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
      grid->addWidget(member, index / 3, index % 3);
      ++index;
    }
    // While the page is hidden, it must not keep a discarded result's file alive.
    session.listen({Change::result}, [this] {
      if (isVisible() || result_ == session.result()) return;
      result_.reset();
      loading_.cancel();
      picture_->set_scenery({});
    });
    follow({Change::opened}, [this] { place_ = {-1, -1}; });
    follow({Change::result}, [this] {
      if (result_ != session.result()) show_result();
    });
    follow({Change::result, Change::settings}, [this] { show_residuals(); });
  }

 private:
  int channel() const { return channels_->chosen() % result_->source->channel_count(); }
  const Report& report() const { return result_->source->reports()[channel()]; }

  void show_result() {
    result_ = session.result();
    if (!result_) return;
    channels_->setVisible(result_->source->channel_count() > 1);
    const QRectF field = place_of(*result_);
    loading_.start([=, this, source = result_->source, shown = channel(),
                    pixel_m = report().optics.pixel_m()](const Task& task) -> Reply {
      return
          [=, this, pyramid = std::make_shared<Pyramid>(view_of(source, View::amplitude, shown), task.stop, 32 << 20)] {
            picture_->set_scenery(
                {.field = field, .sheets = {{pyramid, field, pyramid->fitted()}}, .metres_per_unit = pixel_m});
          };
    });
    show_focus(field);
    show_resolution();
    show_tile(field.contains(place_) ? place_ : field.center());
  }

  void show_focus(const QRectF& field) {
    if (report().tiles.empty()) return focus_->set_scenery({.placeholder = "This result holds no tiles"});
    Image<float> defocus_um(report().tile_grid);
    std::ranges::transform(report().tiles, defocus_um.pixels.begin(),
                           [](const TileResult& tile) { return 1e6f * tile.defocus_m; });
    const auto [lowest, highest] = std::ranges::minmax(defocus_um.pixels);
    // Differences far below the depth of field are not to look dramatic.
    const Optics& optics = report().optics;
    const float least_range_um = float(0.1e6 * optics.wavelength_m / std::pow(optics.numerical_aperture, 2));
    const float room = std::max(least_range_um - (highest - lowest), 0.f) / 2;
    focus_->set_scenery(
        {.field = field,
         .sheets = {sheet_of(defocus_um, field, {lowest - room, highest + room, &palette_named("ocean")})},
         .caption = report().tiles.size() == 1
                        ? "One tile"
                        : QString("%1 × %2 tiles").arg(defocus_um.extent.columns).arg(defocus_um.extent.rows),
         .colour_bar = "µm",
         .smooth = false});
  }

  void show_tile(QPointF place) {
    if (!result_ || report().tiles.empty()) return;
    const TileResult& tile = *std::ranges::min_element(
        report().tiles, {}, [&](const TileResult& candidate) { return QLineF(place, centre_of(candidate)).length(); });
    place_ = place;
    for (Canvas* const canvas : {picture_, focus_}) canvas->update();

    Series series{.first_x = first_aberration, .x_title = "OSA/ANSI index", .y_title = "RMS, rad", .bars = true};
    double others = 0;
    int largest = first_aberration;
    for (int term = first_aberration; term < std::ssize(tile.zernike_rad); ++term) {
      series.values.push_back(tile.zernike_rad[term]);
      series.names << QString("Term %1, %2").arg(term).arg(name_of_term(term));
      if (term == zernike::defocus) continue;
      others = std::hypot(others, tile.zernike_rad[term]);
      if (std::abs(tile.zernike_rad[term]) > std::abs(tile.zernike_rad[largest])) largest = term;
    }
    terms_->set_series(series);
    aberration_->setText(
        "Defocus " + number_to(1e6 * tile.defocus_m, 0.1) + " µm; all others " + number(others, 2) + " rad" +
        (others > 0 ? QString("\nThe largest of those is term %1, %2").arg(largest).arg(name_of_term(largest)) : ""));

    if (tile.pupil.pixels.empty()) return pupil_->set_scenery({.placeholder = "This result holds no pupils"});
    Image<float> phase(tile.pupil.extent);
    float peak = 0.2f;
    for (std::size_t i = 0; i < phase.pixels.size(); ++i) {
      phase.pixels[i] = power(tile.pupil.pixels[i]) > 0 ? argument(tile.pupil.pixels[i]) : NAN;
      peak = std::fmax(peak, std::abs(phase.pixels[i]));
    }
    const bool wraps = peak > 3;
    const Shading shading{wraps ? -pi : -peak, wraps ? pi : peak, &palette_named(wraps ? "wheel" : "balance")};
    const QRectF square = rectangle_of(whole(phase.extent));
    pupil_->set_scenery(
        {.field = square, .sheets = {sheet_of(phase, square, shading)}, .colour_bar = "rad", .smooth = false});
  }

  void show_resolution() {
    const Optics& optics = report().optics;
    const std::optional<double>& measured_m = report().evidence.resolution_m;
    const auto line = [](const QString& name, const QString& period, const QString& remark) {
      return QString("<tr><td>%1</td><td align=right>&nbsp;&nbsp;<b>%2</b>&nbsp;&nbsp;</td><td>%3</td></tr>")
          .arg(name, period, remark);
    };
    resolution_->setTextFormat(Qt::RichText);
    resolution_->setToolTip(
        tip("The finest period. It is measured as far as two solves, each from half of the pixels, agree."));
    resolution_->setText("<table cellspacing=2>" +
                         line("Measured",
                              measured_m ? (std::isfinite(*measured_m) ? length_text(*measured_m) : "none") : "–",
                              measured_m ? "by ring correlation" : "not measured") +
                         line("In theory", length_text(optics.wavelength_m / report().synthetic_na),
                              "at NA " + number(report().synthetic_na)) +
                         line("Objective alone", length_text(optics.wavelength_m / optics.numerical_aperture),
                              "at NA " + number(optics.numerical_aperture)) +
                         "</table>");
    convergence_->set_series(
        {.values = report().residual_per_sweep, .first_x = 1, .x_title = "sweep", .y_title = "Residual"});
  }

  void show_residuals() {
    if (!result_) return;
    const std::vector<int>& left_out = result_->request ? session.options().leave_out : report().settings.leave_out;
    residuals_->set_chart({.directions = report().illumination_na,
                           .aperture = report().optics.numerical_aperture,
                           .values = {report().residual_per_led.begin(), report().residual_per_led.end()},
                           .logarithmic = true,
                           .quantity = "residual",
                           .left_out = left_out});
    advice_->setText(!result_->request                         ? "Open the frames to leave LEDs out."
                     : left_out == report().settings.leave_out ? "Click an LED to leave it out, or to take it back."
                     : session.options().roi                   ? "Solving the region again…"
                                                               : "Reconstruct again to apply this.");
  }

  std::shared_ptr<Outcome> result_;
  QPointF place_;
  Canvas *picture_ = new Canvas(session.mailbox(), "places"), *focus_ = new Canvas(session.mailbox(), "focus map"),
         *pupil_ = new Canvas(session.mailbox(), "pupil");
  Plot *terms_ = new Plot("zernike terms"), *convergence_ = new Plot("final convergence");
  LedMap* residuals_ = new LedMap("residual map");
  QLabel *aberration_ = label({}, "muted"), *advice_ = label({}, "muted"), *resolution_ = label({}, "", "resolution");
  Choice* channels_ = new Choice(channel_entries(), [this](int) {
    show_result();
    show_residuals();
  });
  Lane loading_{session.mailbox()};
};

}  // namespace

QWidget* make_trust_page(Commands& commands) { return new TrustPage(commands); }

}  // namespace fpmkit::viewer
