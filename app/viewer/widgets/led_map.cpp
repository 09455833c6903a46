#include "app/viewer/widgets/led_map.hpp"

#include <QMouseEvent>
#include <QToolTip>
#include <algorithm>

#include "app/viewer/widgets/annotations.hpp"
#include "app/viewer/widgets/controls.hpp"
#include "app/viewer/widgets/theme.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit::viewer {
namespace {

using Style = LedChart::Style;

const Palette& led_palette() { return palette_named("ocean"); }

/// The usual distance to the nearest other LED, judged from a few of them.
double spacing_of(const std::vector<Point>& directions, double most) {
  std::vector<double> nearest;
  for (std::size_t i = 0; i < directions.size(); i += 1 + directions.size() / 32) {
    double& least = nearest.emplace_back(most);
    for (const Point other : directions) {
      if (const double gap = distance(directions[i], other); gap > 1e-4) least = std::min(least, gap);
    }
  }
  return nearest.empty() ? most : median(nearest);
}

}  // namespace

LedMap::LedMap(const char* name) {
  setObjectName(name);
  setMinimumSize(150, 150);
}

void LedMap::set_chart(LedChart chart) {
  chart_ = std::move(chart);
  reach_na_ = std::max(chart_.aperture, 1e-3);
  const double rim = chart_.style == Style::coverage ? chart_.aperture : 0;
  for (const auto* const list : {&chart_.directions, &chart_.stated}) {
    for (const Point p : *list) reach_na_ = std::max({reach_na_, std::abs(p.row) + rim, std::abs(p.column) + rim});
  }
  spacing_na_ = spacing_of(chart_.directions, reach_na_ / 2);
  reach_na_ += spacing_na_ / 2;
  setCursor(on_click ? Qt::PointingHandCursor : Qt::ArrowCursor);
  update();
}

QRectF LedMap::plot_area() const {
  const double legend = fontMetrics().height() + 18, side = std::min<double>(width(), height() - legend);
  return {(width() - side) / 2, (height() - legend - side) / 2, side, side};
}

double LedMap::px_per_na() const { return (plot_area().width() / 2 - 2) / reach_na_; }

QPointF LedMap::on_screen(Point direction) const {
  return plot_area().center() + px_per_na() * QPointF(direction.column, direction.row);
}

double LedMap::dot_radius() const {
  return std::clamp(spacing_na_ * px_per_na() * (chart_.style == Style::values ? 0.38 : 0.24), 1.5,
                    chart_.style == Style::values ? 24.0 : 12.0);
}

int LedMap::led_at(QPointF place) const {
  int found = -1;
  double least = 2 * dot_radius() + 2;
  for (int led = 0; led < std::ssize(chart_.directions); ++led) {
    const double gap = QLineF(place, place_of(led)).length();
    if (gap < least) std::tie(found, least) = std::pair(led, gap);
  }
  return found;
}

void LedMap::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  const QColor muted = palette().placeholderText().color(), text = palette().text().color();
  if (chart_.directions.empty()) return draw_placeholder(painter, rect(), chart_.placeholder, muted);
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF area = plot_area();
  const QPointF axis = area.center();
  painter.setPen(palette().mid().color());
  painter.drawLine(QLineF(area.left(), axis.y(), area.right(), axis.y()));
  painter.drawLine(QLineF(axis.x(), area.top(), axis.x(), area.bottom()));

  if (chart_.style == Style::values) draw_values(painter);
  if (chart_.style == Style::order) draw_order(painter);
  if (chart_.style == Style::coverage) draw_coverage(painter);
  if (chart_.style == Style::moves) draw_moves(painter);

  const double radius = dot_radius(), aperture = chart_.aperture * px_per_na();
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(text, 1.3, Qt::DashLine));
  painter.drawEllipse(axis, aperture, aperture);
  painter.setPen(QPen(ink::bad, 2, Qt::SolidLine, Qt::RoundCap));
  for (const int led : chart_.left_out) {
    if (led >= std::ssize(chart_.directions)) continue;
    for (const QPointF arm : {QPointF(radius, radius), QPointF(radius, -radius)})
      painter.drawLine(place_of(led) - arm, place_of(led) + arm);
  }
  painter.setPen(QPen(ink::mark, 2.5));
  if (chart_.selected >= 0) painter.drawEllipse(place_of(chart_.selected), radius + 2.5, radius + 2.5);
}

void LedMap::draw_values(QPainter& painter) const {
  const auto scaled = [&](double value) { return float(chart_.logarithmic ? std::log(value) : value); };
  double low = INFINITY, high = -INFINITY;
  for (const double value : chart_.values) {
    if (std::isfinite(scaled(value))) std::tie(low, high) = std::pair(std::min(low, value), std::max(high, value));
  }
  const Shading shading{scaled(low), scaled(high), &led_palette()};
  painter.setPen(QPen(palette().placeholderText().color(), 0.7));
  for (int led = 0; led < std::ssize(chart_.directions); ++led) {
    const float value = led < std::ssize(chart_.values) ? scaled(chart_.values[led]) : NAN;
    painter.setBrush(std::isfinite(value) ? QBrush(QColor(shading.colour(value))) : Qt::NoBrush);
    painter.drawEllipse(place_of(led), dot_radius(), dot_radius());
  }
  if (low <= high) draw_legend(painter, number(low, 2), number(high, 2));
}

void LedMap::draw_order(QPainter& painter) const {
  const int count = int(chart_.directions.size());
  const Shading shading{0, float(count - 1), &led_palette()};
  painter.setPen(QPen(palette().placeholderText().color(), 0.7));
  for (int led = 1; led < count; ++led) painter.drawLine(place_of(led - 1), place_of(led));
  for (int led = 0; led < count; ++led) {
    painter.setBrush(QColor(shading.colour(float(led))));
    painter.drawEllipse(place_of(led), dot_radius(), dot_radius());
  }
  for (const int led : {count - 1, 0}) draw_tag(painter, place_of(led), Qt::AlignCenter, QString::number(led));
  draw_legend(painter, "first", "last");
}

void LedMap::draw_coverage(QPainter& painter) const {
  const double radius = chart_.aperture * px_per_na(),
               discs_over_a_place = 3 * std::pow(chart_.aperture / spacing_na_, 2);
  QColor shade = ink::accent;
  shade.setAlphaF(float(std::clamp(1 / discs_over_a_place, 0.01, 0.35)));
  painter.setPen(Qt::NoPen);
  painter.setBrush(shade);
  for (const Point direction : chart_.directions) painter.drawEllipse(on_screen(direction), radius, radius);
  painter.setPen(palette().placeholderText().color());
  painter.drawText(QRectF(0, plot_area().bottom() + 12, width(), 30), Qt::AlignHCenter | Qt::AlignTop,
                   "Dashed: the objective alone, NA " + number(chart_.aperture));
}

void LedMap::draw_moves(QPainter& painter) const {
  const QColor muted = palette().placeholderText().color();
  const auto draw_stated = [&](QPointF place, double radius) {
    painter.setPen(muted);
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(place, radius, radius);
  };
  const auto draw_found = [&](QPointF place, double radius) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink::mark);
    painter.drawEllipse(place, 0.65 * radius, 0.65 * radius);
  };
  for (int led = 0; led < std::ssize(chart_.directions); ++led) {
    const bool is_found = led < std::ssize(chart_.stated);
    draw_stated(is_found ? on_screen(chart_.stated[led]) : place_of(led), dot_radius());
    if (!is_found) continue;
    painter.drawLine(on_screen(chart_.stated[led]), place_of(led));
    draw_found(place_of(led), dot_radius());
  }
  const QString texts[] = {"stated", "found", "aperture"};
  const double step = fontMetrics().horizontalAdvance(texts[2]) + 36, y = plot_area().bottom() + 20;
  const auto key = [&](int index) { return QPointF(width() / 2.0 + (index - 1.4) * step, y); };
  draw_stated(key(0), 6);
  draw_found(key(1), 7);
  painter.setPen(QPen(palette().text().color(), 1.3, Qt::DashLine));
  painter.drawLine(key(2) - QPointF(9, 0), key(2) + QPointF(7, 0));
  painter.setPen(muted);
  for (int i = 0; i < 3; ++i) painter.drawText(QRectF(key(i).x() + 12, y - 12, step, 24), Qt::AlignVCenter, texts[i]);
}

void LedMap::draw_legend(QPainter& painter, const QString& low, const QString& high) const {
  const double span = std::min(width() - 8.0, 260.0);
  const QRectF bar((width() - span) / 2, plot_area().bottom() + 8, span, 7), texts = bar.adjusted(0, 9, 0, 30);
  draw_gradient(painter, bar, led_palette());
  painter.setPen(palette().placeholderText().color());
  painter.drawText(texts, Qt::AlignLeft | Qt::AlignTop, low);
  painter.drawText(texts, Qt::AlignHCenter | Qt::AlignTop, chart_.quantity);
  painter.drawText(texts, Qt::AlignRight | Qt::AlignTop, high);
}

void LedMap::mousePressEvent(QMouseEvent* event) {
  const int led = led_at(event->position());
  if (led >= 0 && on_click && event->button() == Qt::LeftButton) on_click(led);
}

bool LedMap::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* const help = static_cast<QHelpEvent*>(event);
  const int led = led_at(help->pos());
  QString text;
  if (led >= 0) text = QString("Frame %1, lit at NA %2").arg(led).arg(number(length(chart_.directions[led])));
  if (led >= 0 && led < std::ssize(chart_.values)) text += "\n" + chart_.quantity + ": " + number(chart_.values[led]);
  QToolTip::showText(help->globalPos(), text, this);
  return true;
}

}  // namespace fpmkit::viewer
