#pragma once

#include <QWidget>
#include <vector>

namespace fpmkit::viewer {

/// Values at evenly spaced places. NaN leaves a gap.
struct Series {
  std::vector<float> values;
  double first_x = 0, step_x = 1;
  QString x_title, y_title;
  bool bars = false;
  QStringList names;  ///< of the values, for tooltips
  QString placeholder;
};

class Plot : public QWidget {
 public:
  explicit Plot(const char* name);

  void set_series(Series series);
  const Series& series() const { return series_; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

 private:
  Series series_;
  QTransform to_screen_;
};

}  // namespace fpmkit::viewer
