#pragma once

#include <QPainter>

#include "app/viewer/imaging/shading.hpp"

// What is drawn over pictures. It stands on dark plates, so that it reads on any of them.

namespace fpmkit::viewer {

/// The alignment says which side or corner of the tag lies at the anchor. An empty text draws nothing.
void draw_tag(QPainter& painter, QPointF anchor, Qt::Alignment alignment, const QString& text);
void draw_scale_bar(QPainter& painter, const QRectF& area, double metres_per_px);
/// With the digits that its range calls for.
QString limit_text(float limit, const Shading& shading);
void draw_colour_bar(QPainter& painter, const QRectF& area, const Shading& shading, const QString& unit);
void draw_gradient(QPainter& painter, const QRectF& area, const Palette& palette);
void draw_divider(QPainter& painter, double x, double height, bool with_handle);
/// A line with a dark edge.
void draw_outline(QPainter& painter, const QPainterPath& path, const QColor& colour,
                  Qt::PenStyle style = Qt::SolidLine);
void draw_circle(QPainter& painter, const QTransform& to_screen, QPointF centre, double radius, const QColor& colour,
                 Qt::PenStyle style = Qt::SolidLine);
void draw_frame(QPainter& painter, const QRectF& frame, const QColor& colour);
void draw_placeholder(QPainter& painter, const QRect& area, const QString& text, const QColor& colour);

}  // namespace fpmkit::viewer
