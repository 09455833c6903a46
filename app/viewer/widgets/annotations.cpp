#include "app/viewer/widgets/annotations.hpp"

#include <QPainterPath>

#include "app/viewer/widgets/controls.hpp"

namespace fpmkit::viewer {
namespace {

constexpr double edge_gap = 10, padding = 7;

void draw_plate(QPainter& painter, const QRectF& plate) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(0, 0, 0, 200));
  painter.drawRoundedRect(plate, 4, 4);
  painter.setPen(Qt::white);
}

}  // namespace

void draw_tag(QPainter& painter, QPointF anchor, Qt::Alignment alignment, const QString& text) {
  if (text.isEmpty()) return;
  const QSizeF size = painter.fontMetrics().size(Qt::TextSingleLine, text) + QSize(14, 6);
  const double across = alignment & Qt::AlignLeft ? 0 : alignment & Qt::AlignRight ? 1 : 0.5;
  const double down = alignment & Qt::AlignTop ? 0 : alignment & Qt::AlignBottom ? 1 : 0.5;
  const QRectF plate(anchor - QPointF(across * size.width(), down * size.height()), size);
  draw_plate(painter, plate);
  painter.drawText(plate, Qt::AlignCenter, text);
}

void draw_scale_bar(QPainter& painter, const QRectF& area, double metres_per_px) {
  const double length_m = round_step(std::min(160.0, area.width() / 4) * metres_per_px);
  const QString text = length_text(length_m);
  const double length = length_m / metres_per_px, line = painter.fontMetrics().height();
  const double width = std::max<double>(length, painter.fontMetrics().horizontalAdvance(text)) + 2 * padding;
  const QRectF plate(area.left() + edge_gap, area.bottom() - edge_gap - line - 16, width, line + 16);
  draw_plate(painter, plate);
  painter.drawText(plate.adjusted(0, 3, 0, 0), Qt::AlignHCenter | Qt::AlignTop, text);
  painter.fillRect(QRectF(plate.center().x() - length / 2, plate.bottom() - 10, length, 4), Qt::white);
}

QString limit_text(float limit, const Shading& shading) { return number_to(limit, (shading.high - shading.low) / 100); }

void draw_colour_bar(QPainter& painter, const QRectF& area, const Shading& shading, const QString& unit) {
  const QString low = limit_text(shading.low, shading), high = limit_text(shading.high, shading) + " " + unit;
  const double line = painter.fontMetrics().height();
  const double width =
      std::max(std::min(200.0, area.width() / 3), painter.fontMetrics().horizontalAdvance(low + high) + 30.0);
  const QRectF plate(area.right() - edge_gap - width, area.bottom() - edge_gap - line - 20, width, line + 20);
  const QRectF inner = plate.adjusted(padding, 3, -padding, -6);
  draw_plate(painter, plate);
  painter.drawText(inner, Qt::AlignLeft | Qt::AlignTop, low);
  painter.drawText(inner, Qt::AlignRight | Qt::AlignTop, high.trimmed());
  draw_gradient(painter, QRectF(inner.left(), inner.bottom() - 8, inner.width(), 8), *shading.palette);
}

void draw_gradient(QPainter& painter, const QRectF& area, const Palette& palette) {
  const auto* const colours = reinterpret_cast<const uchar*>(palette.colours.data());
  painter.drawImage(area, QImage(colours, int(palette.colours.size()), 1, QImage::Format_RGB32));
}

void draw_divider(QPainter& painter, double x, double height, bool with_handle) {
  painter.fillRect(QRectF(x - 2, 0, 4, height), QColor(0, 0, 0, 140));
  painter.fillRect(QRectF(x - 1, 0, 2, height), Qt::white);
  if (!with_handle) return;
  const QPointF centre(x, height / 2);
  painter.setPen(QColor(0, 0, 0, 140));
  painter.setBrush(Qt::white);
  painter.drawEllipse(centre, 13, 13);
  painter.setPen(Qt::NoPen);
  painter.setBrush(Qt::darkGray);
  for (const double side : {-1.0, 1.0}) {
    const QPointF arrow[] = {centre + QPointF(9 * side, 0), centre + QPointF(3 * side, 5),
                             centre + QPointF(3 * side, -5)};
    painter.drawPolygon(arrow, 3);
  }
}

void draw_outline(QPainter& painter, const QPainterPath& path, const QColor& colour, Qt::PenStyle style) {
  painter.strokePath(path, QPen(QColor(0, 0, 0, 130), 3.5));
  painter.strokePath(path, QPen(colour, 1.5, style));
}

void draw_circle(QPainter& painter, const QTransform& to_screen, QPointF centre, double radius, const QColor& colour,
                 Qt::PenStyle style) {
  QPainterPath path;
  path.addEllipse(centre, radius, radius);
  draw_outline(painter, to_screen.map(path), colour, style);
}

void draw_frame(QPainter& painter, const QRectF& frame, const QColor& colour) {
  QPainterPath path;
  path.addRect(frame);
  draw_outline(painter, path, colour);
}

void draw_placeholder(QPainter& painter, const QRect& area, const QString& text, const QColor& colour) {
  painter.setPen(colour);
  painter.drawText(area.adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

}  // namespace fpmkit::viewer
