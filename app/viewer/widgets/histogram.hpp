#pragma once

#include <QWidget>
#include <functional>

#include "app/viewer/imaging/pyramid.hpp"

namespace fpmkit::viewer {

/// A picture's values, with its contrast limits as handles to drag.
class Histogram : public QWidget {
 public:
  Histogram();

  /// Without a pyramid it is blank.
  void set_values(const Pyramid* pyramid, const Shading& shading);
  double x_of(float value) const;

  std::function<void(float low, float high)> on_limits;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  std::vector<float> heights_;
  float first_ = 0, last_ = 1;
  Shading shading_;
  float Shading::* dragged_ = nullptr;
};

}  // namespace fpmkit::viewer
