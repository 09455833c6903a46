#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "reconstruction/core/geometry.hpp"

namespace fpmkit::viewer {

/// LEDs by their illumination NA, with rows running down and columns to the right, as in the frames.
struct LedChart {
  enum class Style {
    values,    ///< dots, coloured by `values`
    order,     ///< dots joined in the order of their frames
    coverage,  ///< each frame's disc in the spectrum
    moves,     ///< from `stated` to `directions`
  };
  Style style = Style::values;
  std::vector<Point> directions, stated;
  double aperture = 0;         ///< the objective's NA; 0 if unknown
  std::vector<double> values;  ///< NaN draws a hollow dot
  bool logarithmic = false;
  QString quantity;  ///< what the values are
  std::vector<int> left_out;
  int selected = -1;
  QString placeholder;
};

class LedMap : public QWidget {
 public:
  explicit LedMap(const char* name);

  void set_chart(LedChart chart);
  const LedChart& chart() const { return chart_; }
  QPointF place_of(int led) const { return on_screen(chart_.directions[led]); }

  std::function<void(int led)> on_click;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  bool event(QEvent* event) override;

 private:
  QRectF plot_area() const;
  double px_per_na() const;
  QPointF on_screen(Point direction) const;
  double dot_radius() const;
  /// -1 if there is none.
  int led_at(QPointF place) const;
  void draw_values(QPainter& painter) const;
  void draw_order(QPainter& painter) const;
  void draw_coverage(QPainter& painter) const;
  void draw_moves(QPainter& painter) const;
  void draw_legend(QPainter& painter, const QString& low, const QString& high) const;

  LedChart chart_;
  double reach_na_ = 1, spacing_na_ = 1;
};

}  // namespace fpmkit::viewer
