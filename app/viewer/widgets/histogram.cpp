#include "app/viewer/widgets/histogram.hpp"

#include <QMouseEvent>
#include <algorithm>
#include <cmath>

#include "app/viewer/widgets/annotations.hpp"
#include "app/viewer/widgets/controls.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {
namespace {
constexpr int bins = 80, inset = 6;
}

Histogram::Histogram() {
  setObjectName("histogram");
  setFixedHeight(110);
  setCursor(Qt::SizeHorCursor);
  setToolTip(tip("Drag a handle to set a contrast limit"));
}

void Histogram::set_values(const Pyramid* pyramid, const Shading& shading) {
  shading_ = shading;
  update();
  if (dragged_) return;  // the axis must not move under the pointer
  heights_.clear();
  if (!pyramid) return;
  const std::span<const float> sorted = pyramid->sample();
  const Shading& bulk = pyramid->fitted();
  const float room = 0.2f * (bulk.high - bulk.low);
  first_ = std::min(bulk.low - room, shading.low);
  last_ = std::max(bulk.high + room, shading.high);
  const auto below = [&](int bin) {
    return std::ranges::lower_bound(sorted, std::lerp(first_, last_, float(bin) / bins));
  };
  // The root keeps a specimen visible beside its background's peak.
  for (int bin = 0; bin < bins; ++bin) heights_.push_back(std::sqrt(float(below(bin + 1) - below(bin))));
}

double Histogram::x_of(float value) const {
  return inset + (value - first_) / (last_ - first_) * (width() - 2.0 * inset);
}

void Histogram::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const double floor = height() - 14, low = x_of(shading_.low), high = x_of(shading_.high);
  painter.setPen(palette().mid().color());
  painter.setBrush(palette().base());
  painter.drawRoundedRect(QRectF(0.5, 0.5, width() - 1, floor), 4, 4);
  if (heights_.empty()) return;

  const double tallest = std::max(std::ranges::max(heights_), 1.f), step = (width() - 2.0 * inset) / bins;
  QPolygonF outline{QPointF(inset, floor)};
  for (int bin = 0; bin < bins; ++bin)
    outline << QPointF(inset + (bin + 0.5) * step, floor - heights_[bin] / tallest * (floor - 8));
  outline << QPointF(width() - inset, floor);
  painter.setPen(Qt::NoPen);
  painter.setBrush(palette().placeholderText());
  painter.drawPolygon(outline);
  draw_gradient(painter, QRectF(low, floor + 4, high - low, 8), *shading_.palette);
  painter.setBrush(ink::accent);
  for (const double x : {low, high}) {
    painter.drawRect(QRectF(x - 1, 1, 2, height() - 3));
    painter.drawRoundedRect(QRectF(x - 4.5, floor / 2 - 10, 9, 20), 3, 3);
  }
}

void Histogram::mousePressEvent(QMouseEvent* event) {
  if (heights_.empty()) return;
  dragged_ = event->position().x() < x_of((shading_.low + shading_.high) / 2) ? &Shading::low : &Shading::high;
  mouseMoveEvent(event);
}

void Histogram::mouseMoveEvent(QMouseEvent* event) {
  if (!dragged_) return;
  Shading moved = shading_;
  moved.*dragged_ =
      std::lerp(first_, last_, float(std::clamp((event->position().x() - inset) / (width() - 2 * inset), 0.0, 1.0)));
  if (moved.low < moved.high) on_limits(moved.low, moved.high);
}

void Histogram::mouseReleaseEvent(QMouseEvent*) { dragged_ = nullptr; }

}  // namespace fpmkit::viewer
