#include "app/viewer/widgets/plot.hpp"

#include <QHelpEvent>
#include <QPainterPath>
#include <QToolTip>
#include <cmath>

#include "app/viewer/widgets/annotations.hpp"
#include "app/viewer/widgets/controls.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {
namespace {

/// Round values between two limits, no nearer to one another than `least_step`.
std::vector<double> ticks(double low, double high, double least_step) {
  const double step = round_step(2.5 * least_step), first = std::ceil(low / step);
  std::vector<double> values;
  for (int i = 0; i < 100 && (first + i) * step <= high; ++i) values.push_back((first + i) * step);
  return values;
}

}  // namespace

Plot::Plot(const char* name) {
  setObjectName(name);
  setMinimumSize(150, 120);
}

void Plot::set_series(Series series) {
  series_ = std::move(series);
  update();
}

void Plot::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  const QColor muted = palette().placeholderText().color();
  double low = series_.bars ? 0 : INFINITY, high = -low;
  for (const double value : series_.values) {
    if (std::isfinite(value)) std::tie(low, high) = std::pair(std::min(low, value), std::max(high, value));
  }
  if (series_.values.empty() || low > high) return draw_placeholder(painter, rect(), series_.placeholder, muted);
  const double room = std::max({0.06 * (high - low), 1e-3 * std::abs(high), 1e-6}), rim = series_.bars ? 0.7 : 0;
  low -= room;
  high += room;
  const int count = int(series_.values.size()), line = fontMetrics().height();
  const auto x_of = [&](double index) { return series_.first_x + index * series_.step_x; };
  const double left = x_of(-rim), right = x_of(std::max(count - 1, 1) + rim);

  QRectF area = rect().adjusted(0, line + 10, -10, -2 * line - 4);
  const std::vector<double> levels = ticks(low, high, (high - low) * std::max(1.3 * line / area.height(), 0.09));
  for (const double y : levels)
    area.setLeft(std::max(area.left(), fontMetrics().horizontalAdvance(number(y, 5)) + 8.0));
  const double x_scale = area.width() / (right - left), y_scale = area.height() / (high - low);
  to_screen_ = QTransform(x_scale, 0, 0, -y_scale, area.left() - left * x_scale, area.bottom() + low * y_scale);

  painter.setPen(muted);
  painter.drawText(rect(), Qt::AlignLeft | Qt::AlignTop, series_.y_title);
  painter.drawText(QRectF(area.left(), 0, area.width(), height()), Qt::AlignHCenter | Qt::AlignBottom, series_.x_title);
  for (const double level : levels) {
    const int y = int(to_screen_.map(QPointF(0, level)).y());
    painter.fillRect(QRectF(area.left(), y, area.width(), 1), palette().mid());
    painter.drawText(QRectF(0, y - line, area.left() - 6, 2 * line), Qt::AlignRight | Qt::AlignVCenter,
                     number(level, 5));
  }
  for (const double tick : ticks(left, right, std::max(40 / x_scale, 0.4 * series_.step_x))) {
    const double x = to_screen_.map(QPointF(tick, 0)).x();
    painter.drawText(QRectF(x - 40, area.bottom() + 3, 80, line), Qt::AlignCenter, number(tick, 5));
  }

  painter.setRenderHint(QPainter::Antialiasing);
  QPainterPath curve;
  for (int i = 0; i < count; ++i) {
    const QPointF point(x_of(i), series_.values[i]);
    if (!std::isfinite(point.y())) continue;
    if (series_.bars) {
      painter.fillRect(to_screen_.mapRect(QRectF(QPointF(x_of(i - 0.35), 0), QPointF(x_of(i + 0.35), point.y()))),
                       ink::accent);
    } else if (i > 0 && std::isfinite(series_.values[i - 1])) {
      curve.lineTo(to_screen_.map(point));
    } else {
      curve.moveTo(to_screen_.map(point));
      if (count == 1) curve.addEllipse(to_screen_.map(point), 1, 1);
    }
  }
  // Qt takes long over a wide stroke of many points.
  painter.strokePath(curve, QPen(ink::accent, count > 400 ? 1 : 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

bool Plot::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* const help = static_cast<QHelpEvent*>(event);
  const long index =
      std::lround((to_screen_.inverted().map(QPointF(help->pos())).x() - series_.first_x) / series_.step_x);
  QString text;
  if (index >= 0 && index < std::ssize(series_.values)) {
    const QString place = series_.x_title + ": " + number(series_.first_x + double(index) * series_.step_x);
    text = series_.names.value(index, place) + "\n" + series_.y_title + ": " + number(series_.values[index]);
  }
  QToolTip::showText(help->globalPos(), text, this);
  return true;
}

}  // namespace fpmkit::viewer
