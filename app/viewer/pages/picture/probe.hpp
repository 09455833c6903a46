#pragma once

#include <QLineF>

#include "app/viewer/pages/picture/stage.hpp"
#include "app/viewer/widgets/plot.hpp"

namespace fpmkit::viewer {

/// Reads values off the stage: under the pointer, and along a ruler. They come from the result and not from the screen.
class Probe {
 public:
  Probe(Session& session, Stage& stage, Plot& profile, std::function<void(const QString&)> say);

  void read_at(std::optional<QPointF> place);
  /// A null line takes the ruler away.
  void lay_ruler(const QLineF& line);
  /// After the stage has changed.
  void refresh();
  void draw(QPainter& painter, const QTransform& to_screen) const;

 private:
  void plot_profile();

  Session& session_;
  Stage& stage_;
  Plot& profile_;
  std::function<void(const QString&)> say_;
  QLineF ruler_;
  QRectF field_;
  std::weak_ptr<Pyramid> plotted_;
  Lane reading_, profiling_;
};

}  // namespace fpmkit::viewer
