#include "app/viewer/pages/picture/probe.hpp"

#include <QPainterPath>

#include "app/viewer/pages/page.hpp"
#include "app/viewer/widgets/annotations.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {
namespace {

/// With the first pixel's centre at (0, 0).
Point pixel_at(QPointF place, const QRectF& area, Extent extent) {
  return {(place.y() - area.y()) / area.height() * extent.rows - 0.5,
          (place.x() - area.x()) / area.width() * extent.columns - 0.5};
}

QString micrometres(double metres) { return number_to(1e6 * metres, 0.01) + " µm"; }

}  // namespace

Probe::Probe(Session& session, Stage& stage, Plot& profile, std::function<void(const QString&)> say)
    : session_(session),
      stage_(stage),
      profile_(profile),
      say_(std::move(say)),
      reading_(session.mailbox()),
      profiling_(session.mailbox()) {}

void Probe::read_at(std::optional<QPointF> place) {
  reading_.cancel();
  const Scenery& scenery = stage_.scenery();
  if (!place || !scenery.field.contains(*place)) return say_({});
  const int channel = stage_.is_in_colour() ? stage_.look().channel : 0;
  if (stage_.shown_view() == View::spectrum) {
    const double na = std::hypot(place->x(), place->y());
    if (!session_.result()) return;
    return say_("NA " + number(na) + "     period " +
                length_text(session_.result()->source->reports()[channel].optics.wavelength_m / na));
  }
  const QPointF at_m = (*place - QPointF(0.5, 0.5)) * scenery.metres_per_unit;
  const QString where = "x " + micrometres(at_m.x()) + "     y " + micrometres(at_m.y());
  for (const std::shared_ptr<Outcome>& result : {session_.region_result(), session_.whole_result()}) {
    if (!result) continue;
    const Point pixel = pixel_at(*place, place_of(*result), result->source->extent());
    const Region one{int(std::lround(pixel.row)), int(std::lround(pixel.column)), 1, 1};
    if (!whole(result->source->extent()).contains(one.row, one.column)) continue;
    return reading_.start([=, this, source = result->source](const Task&) -> Reply {
      const float amplitude = source->image(Quantity::amplitude, channel, one)(0, 0);
      const float phase_rad = source->image(Quantity::phase, channel, one)(0, 0);
      return [=, this] {
        say_(where + "     amplitude " + number(amplitude, 4) + " √counts     phase " + number(phase_rad) + " rad");
      };
    });
  }
  say_(where);
}

void Probe::lay_ruler(const QLineF& line) {
  ruler_ = line;
  plot_profile();
  stage_.update();
}

void Probe::refresh() {
  if (std::exchange(field_, stage_.scenery().field) != field_) lay_ruler({});
  const std::vector<Sheet>& sheets = stage_.scenery().sheets;
  if (sheets.empty()) return;
  const std::shared_ptr<Pyramid>& shown = (stage_.result_sheet() ? *stage_.result_sheet() : sheets.front()).pyramid;
  if (std::exchange(plotted_, shown).lock() != shown) plot_profile();
}

void Probe::plot_profile() {
  const Scenery& scenery = stage_.scenery();
  if (ruler_.isNull() || scenery.sheets.empty()) {
    profiling_.cancel();
    return profile_.set_series({.placeholder = "Drag a line over the picture to measure it and plot its profile"});
  }
  // A ruler that leaves the region is laid on what lies beneath, which is the whole field's result if there is one.
  const Sheet* sheet = stage_.result_sheet();
  const bool leaves = sheet && !(sheet->place.contains(ruler_.p1()) && sheet->place.contains(ruler_.p2()));
  const std::optional<View> view = sheet ? std::optional(stage_.result_view()) : std::nullopt;
  if (!sheet || (leaves && session_.whole_result())) sheet = &scenery.sheets.front();

  const Layer& layer = sheet->pyramid->layer();
  const Point from = pixel_at(ruler_.p1(), sheet->place, layer.extent),
              to = pixel_at(ruler_.p2(), sheet->place, layer.extent);
  const bool in_space = scenery.metres_per_unit > 0;
  const double span = ruler_.length() * (in_space ? 1e6 * scenery.metres_per_unit : 1);
  const Series axes{.x_title = in_space ? "distance, µm" : "distance, NA",
                    .y_title = (layer.planes == 3 ? "Green" : caption_of(view)) + ", " + unit_of(view),
                    .placeholder = "The line misses the picture"};
  profiling_.start([=, this](const Task&) -> Reply {
    return [=, this, values = values_along(layer, layer.planes / 2, from, to)] {
      Series series = axes;
      series.values = values;
      series.step_x = span / double(values.size() - 1);
      profile_.set_series(series);
    };
  });
}

void Probe::draw(QPainter& painter, const QTransform& to_screen) const {
  if (ruler_.isNull()) return;
  const QLineF line = to_screen.map(ruler_), normal = line.normalVector().unitVector();
  const QPointF across = 6 * (normal.p2() - normal.p1());
  QPainterPath path(line.p1());
  path.lineTo(line.p2());
  for (const QPointF end : {line.p1(), line.p2()}) {
    path.moveTo(end - across);
    path.lineTo(end + across);
  }
  draw_outline(painter, path, ink::mark);
  const double metres_per_unit = stage_.scenery().metres_per_unit;
  draw_tag(painter, line.p2() + QPointF(0, line.dy() > 0 ? 22 : -22), Qt::AlignCenter,
           metres_per_unit > 0 ? length_text(ruler_.length() * metres_per_unit) : "NA " + number(ruler_.length()));
}

}  // namespace fpmkit::viewer
