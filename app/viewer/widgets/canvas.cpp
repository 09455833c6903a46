#include "app/viewer/widgets/canvas.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <chrono>

#include "app/viewer/widgets/annotations.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {

Canvas::Canvas(Mailbox& mailbox, const char* name) : mailbox_(mailbox), lane_(mailbox) {
  setObjectName(name);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(140, 120);
}

void Canvas::set_scenery(Scenery scenery) {
  const bool moved = scenery.field != scenery_.field;
  scenery_ = std::move(scenery);
  if (moved) kept_in_view_ = scenery_.field;
  if (kept_in_view_) look_at(*kept_in_view_);
  update();
}

// The view

void Canvas::look_at(const QRectF& part) {
  if (part.isEmpty()) return;
  kept_in_view_ = part;
  centre_ = part.center();
  zoom_ = 0.98 * std::min(pane(1).width() / part.width(), height() / part.height());
  update();
}

void Canvas::zoom_by(double factor) { zoom_about(pane(1).center(), factor); }

void Canvas::zoom_to_pixels() {
  if (scenery_.sheets.empty()) return;
  const Sheet& top = scenery_.sheets.back();
  zoom_by(top.pyramid->extent(0).columns / (top.place.width() * devicePixelRatioF() * zoom_));
}

void Canvas::zoom_about(QPointF screen, double factor) {
  const QRectF& field = scenery_.field;
  if (field.isEmpty()) return;
  const double least = 100 / std::max(field.width(), field.height()), before = zoom_;
  zoom_ = std::clamp(zoom_ * factor, least, std::max(1000.0, 100 * least));
  pan_by((screen - pane_at(screen).center()) * (1 - zoom_ / before));
}

void Canvas::pan_by(QPointF screen_px) {
  const QRectF& field = scenery_.field;
  const QPointF centre = centre_ - screen_px / zoom_;
  centre_ = {std::clamp(centre.x(), field.left(), field.right()), std::clamp(centre.y(), field.top(), field.bottom())};
  kept_in_view_.reset();
  update();
}

QRectF Canvas::pane(int index) const {
  if (comparison() != Comparison::side_by_side) return rect();
  const int half = width() / 2;
  return QRect(index * half, 0, half, height());
}

QRectF Canvas::pane_at(QPointF screen) const { return pane(screen.x() < width() / 2.0 ? 0 : 1); }

QTransform Canvas::transform_in(const QRectF& area) const {
  const QPointF origin = area.center() - zoom_ * centre_;
  return {zoom_, 0, 0, zoom_, origin.x(), origin.y()};
}

// Drawing

void Canvas::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), ink::backdrop);
  if (scenery_.sheets.empty()) return draw_placeholder(painter, rect(), scenery_.placeholder, Qt::lightGray);

  const Comparison mode = comparison();
  const int divider = mode == Comparison::off ? 0 : int(width() * (mode == Comparison::swipe ? divider_ : 0.5));
  const QRect left(0, 0, divider, height()), right(divider, 0, width() - divider, height());
  fetch_is_current_ = false;
  for (const Sheet& sheet : scenery_.sheets) draw_sheet(painter, sheet, to_screen(), right);
  if (scenery_.reference && divider > 0) draw_sheet(painter, *scenery_.reference, transform_in(pane(0)), left);
  if (lane_.busy() && !fetch_is_current_) {
    lane_.cancel();
    update();
  }

  painter.setRenderHint(QPainter::Antialiasing);
  for (int index = mode == Comparison::side_by_side ? 0 : 1; draw_overlay && index < 2; ++index) {
    painter.save();
    painter.setClipRect(pane(index));
    draw_overlay(painter, transform_in(pane(index)));
    painter.restore();
  }
  if (mode != Comparison::off) {
    draw_divider(painter, divider, height(), mode == Comparison::swipe);
    draw_tag(painter, {10, 10}, Qt::AlignLeft | Qt::AlignTop, scenery_.reference_caption);
  }
  draw_tag(painter, {width() - 10.0, 10}, Qt::AlignRight | Qt::AlignTop, scenery_.caption);
  if (scenery_.metres_per_unit > 0) draw_scale_bar(painter, rect(), scenery_.metres_per_unit / zoom_);
  if (scenery_.colour_bar) draw_colour_bar(painter, rect(), scenery_.sheets.back().shading, *scenery_.colour_bar);
}

/// The tiles are shaded into one image first, since tiles that are scaled one by one show their seams.
void Canvas::draw_sheet(QPainter& painter, const Sheet& sheet, const QTransform& transform, const QRectF& clip) {
  const QRectF on_screen = transform.mapRect(sheet.place), visible = on_screen & clip;
  if (visible.isEmpty()) return;
  Pyramid& pyramid = *sheet.pyramid;
  const Extent full = pyramid.extent(0);
  const int level = pyramid.level_for(devicePixelRatioF() * on_screen.width() / full.columns);
  const QTransform from_level(std::ldexp(on_screen.width() / full.columns, level), 0, 0,
                              std::ldexp(on_screen.height() / full.rows, level), on_screen.x(), on_screen.y());
  const QRect part = from_level.inverted().mapRect(visible).toAlignedRect().adjusted(-1, -1, 1, 1) &
                     QRect(0, 0, pyramid.extent(level).columns, pyramid.extent(level).rows);
  if (part.isEmpty()) return;
  const Region region{part.y(), part.x(), part.height(), part.width()};
  if (mosaic_.size() < region.extent().area()) mosaic_.resize(region.extent().area());
  pyramid.draw(level, region, sheet.shading, mosaic_.data());

  painter.save();
  painter.setClipRect(visible.toRect());
  painter.setRenderHint(QPainter::SmoothPixmapTransform, scenery_.smooth || from_level.m11() < 2);
  painter.drawImage(from_level.mapRect(QRectF(part)),
                    QImage(reinterpret_cast<const uchar*>(mosaic_.data()), part.width(), part.height(),
                           QImage::Format_ARGB32_Premultiplied));
  painter.restore();
  if (!lane_.busy() && unreadable_.lock() != sheet.pyramid) fetch(sheet.pyramid, pyramid.wanted(level, region));
  fetch_is_current_ = fetch_is_current_ || fetching_ == std::pair<const Pyramid*, int>(&pyramid, level);
}

void Canvas::fetch(const std::shared_ptr<Pyramid>& pyramid, std::vector<Pyramid::Order> orders) {
  if (orders.empty()) return;
  fetching_ = {pyramid.get(), orders.front().key.level};
  const auto load = [this, pyramid, orders = std::move(orders)](const Task& task) -> Reply {
    // The view may move meanwhile, so it is soon asked again what it needs.
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(40);
    const auto tiles = std::make_shared<std::vector<Pyramid::Tile>>();
    for (const Pyramid::Order& order : orders) {
      tiles->push_back(Pyramid::load(pyramid->layer(), order, task.stop));
      if (std::chrono::steady_clock::now() > until) break;
    }
    return [this, pyramid, tiles] {
      for (Pyramid::Tile& tile : *tiles) pyramid->insert(std::move(tile));
      update();
    };
  };
  lane_.start(load, [this, pyramid](const std::string& message) {
    unreadable_ = pyramid;
    mailbox_.on_failure(message);
  });
}

// Input

void Canvas::resizeEvent(QResizeEvent*) {
  if (kept_in_view_) look_at(*kept_in_view_);
}

bool Canvas::is_on_divider(QPointF screen) const {
  return comparison() == Comparison::swipe && std::abs(screen.x() - divider_ * width()) < 12;
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  pressed_at_ = last_at_ = event->position();
  gesture_ = event->button() != Qt::LeftButton ? Gesture::pan
             : is_on_divider(last_at_)         ? Gesture::swipe
                                               : Gesture::click;
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF at = event->position();
  if (gesture_ == Gesture::click && (at - pressed_at_).manhattanLength() < 4) return;
  if (gesture_ == Gesture::click) gesture_ = on_drag ? Gesture::draw : Gesture::pan;
  const QTransform to_field = transform_in(pane_at(gesture_ == Gesture::none ? at : pressed_at_)).inverted();
  if (gesture_ == Gesture::pan) pan_by(at - last_at_);
  if (gesture_ == Gesture::draw && on_drag) on_drag(to_field.map(QLineF(pressed_at_, at)), false);
  if (gesture_ == Gesture::swipe) {
    divider_ = std::clamp(at.x() / width(), 0.02, 0.98);
    update();
  }
  if (gesture_ == Gesture::none && on_hover) on_hover(to_field.map(at));
  setCursor(gesture_ == Gesture::pan ? Qt::ClosedHandCursor
            : is_on_divider(at)      ? Qt::SplitHCursor
            : on_drag || on_click    ? Qt::CrossCursor
                                     : Qt::OpenHandCursor);
  last_at_ = at;
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  const QLineF drag = transform_in(pane_at(pressed_at_)).inverted().map(QLineF(pressed_at_, event->position()));
  const Gesture ended = std::exchange(gesture_, Gesture::none);
  if (ended == Gesture::draw && on_drag) on_drag(drag, true);
  if (ended == Gesture::click && on_click) on_click(drag.p1());
}

void Canvas::mouseDoubleClickEvent(QMouseEvent*) { fit(); }

void Canvas::wheelEvent(QWheelEvent* event) {
  zoom_about(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void Canvas::keyPressEvent(QKeyEvent* event) {
  const double step = std::min(width(), height()) / 8.0;
  switch (event->key()) {
    case Qt::Key_Left:
      return pan_by({step, 0});
    case Qt::Key_Right:
      return pan_by({-step, 0});
    case Qt::Key_Up:
      return pan_by({0, step});
    case Qt::Key_Down:
      return pan_by({0, -step});
    default:
      QWidget::keyPressEvent(event);
  }
}

void Canvas::leaveEvent(QEvent*) {
  if (on_hover) on_hover({});
}

}  // namespace fpmkit::viewer
