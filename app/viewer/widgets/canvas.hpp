#pragma once

#include <QImage>
#include <QWidget>
#include <optional>

#include "app/viewer/imaging/pyramid.hpp"
#include "app/viewer/session/lane.hpp"

namespace fpmkit::viewer {

/// A pyramid, placed in a canvas's field.
struct Sheet {
  std::shared_ptr<Pyramid> pyramid;
  QRectF place;
  Shading shading;
};

enum class Comparison { off, swipe, side_by_side };

/// What a canvas shows.
struct Scenery {
  QRectF field;               ///< the view is fitted to it whenever it changes
  std::vector<Sheet> sheets;  ///< the lowest first
  std::optional<Sheet> reference;
  Comparison comparison = Comparison::off;  ///< with the reference, which is on the left
  QString caption, reference_caption;
  double metres_per_unit = 0;         ///< 0 for no scale bar
  std::optional<QString> colour_bar;  ///< the unit of the top sheet
  bool smooth = true;
  QString placeholder;  ///< shown while there are no sheets
};

/// Pictures to pan and zoom, drawn without OpenGL. The tiles that a view lacks are fetched in the background.
class Canvas : public QWidget {
 public:
  Canvas(Mailbox& mailbox, const char* name);

  void set_scenery(Scenery scenery);
  const Scenery& scenery() const { return scenery_; }

  void fit() { look_at(scenery_.field); }
  /// Keeps this part of the field in view, through changes of size, until the user pans or zooms.
  void look_at(const QRectF& part);
  void zoom_by(double factor);
  /// Gives each pixel of the top sheet one of the screen's.
  void zoom_to_pixels();
  void pan_by(QPointF screen_px);
  /// From the field to the widget; to its right pane, where there are two.
  QTransform to_screen() const { return transform_in(pane(1)); }

  // Places are in the field's coordinates.
  std::function<void(std::optional<QPointF>)> on_hover;
  std::function<void(QPointF)> on_click;
  /// If set, the left button draws and the others pan.
  std::function<void(QLineF drag, bool finished)> on_drag;
  std::function<void(QPainter&, const QTransform& to_screen)> draw_overlay;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  enum class Gesture { none, click, pan, swipe, draw };

  Comparison comparison() const { return scenery_.reference ? scenery_.comparison : Comparison::off; }
  /// Pane 0 holds the reference, and 1 the sheets. They differ only side by side.
  QRectF pane(int index) const;
  QRectF pane_at(QPointF screen) const;
  QTransform transform_in(const QRectF& area) const;
  bool is_on_divider(QPointF screen) const;
  void zoom_about(QPointF screen, double factor);
  void draw_sheet(QPainter& painter, const Sheet& sheet, const QTransform& transform, const QRectF& clip);
  void fetch(const std::shared_ptr<Pyramid>& pyramid, std::vector<Pyramid::Order> orders);

  Scenery scenery_;
  QPointF centre_;
  double zoom_ = 1, divider_ = 0.5;
  std::optional<QRectF> kept_in_view_;
  Gesture gesture_ = Gesture::none;
  QPointF pressed_at_, last_at_;
  std::vector<std::uint32_t> mosaic_;
  std::pair<const Pyramid*, int> fetching_;  ///< and the level
  bool fetch_is_current_ = false;
  std::weak_ptr<Pyramid> unreadable_;
  Mailbox& mailbox_;
  Lane lane_;
};

}  // namespace fpmkit::viewer
