#pragma once

#include <QWidget>

#include "app/viewer/widgets/controls.hpp"
#include "app/viewer/window/commands.hpp"

namespace fpmkit::viewer {

/// A part of the window that follows the session. While it is hidden it does no work, and catches up when shown.
class Page : public QWidget {
 public:
  explicit Page(Commands& all_commands) : commands(all_commands), session(all_commands.session()) {}

 protected:
  void follow(std::vector<Change> changes, std::function<void()> refresh) {
    const std::size_t index = followers_.size();
    followers_.push_back({std::move(refresh)});
    session.listen(std::move(changes), [this, index] {
      followers_[index].is_due = true;
      if (isVisible()) catch_up();
    });
  }

  void showEvent(QShowEvent*) override { catch_up(); }

  Commands& commands;
  Session& session;

 private:
  struct Follower {
    std::function<void()> refresh;
    bool is_due = true;
  };

  void catch_up() {
    for (Follower& follower : followers_) {
      if (std::exchange(follower.is_due, false)) follower.refresh();
    }
  }

  std::vector<Follower> followers_;
};

QWidget* make_start_page(Commands& commands);
QWidget* make_setup_page(Commands& commands);
QWidget* make_raw_page(Commands& commands);
QWidget* make_calibration_page(Commands& commands);
QWidget* make_picture_page(Commands& commands);
QWidget* make_trust_page(Commands& commands);
QWidget* make_queue_page(Commands& commands);

inline std::vector<Point> directions_of(std::span<const Led> leds) {
  std::vector<Point> directions(leds.size());
  for (std::size_t i = 0; i < leds.size(); ++i) directions[i] = leds[i].direction();
  return directions;
}

inline std::vector<Choice::Entry> channel_entries() {
  return {{"Red", "The red channel"}, {"Green", "The green channel"}, {"Blue", "The blue channel"}};
}

/// In units of NA, for a spectrum of so many samples that spans `width_na`.
inline QRectF spectrum_place(int side, double width_na) {
  const int zero = side / 2;
  const double first = -(zero + 0.5) * width_na / side;
  return {first, first, width_na, width_na};
}

inline QRectF rectangle_of(Region region) { return QRect(region.column, region.row, region.columns, region.rows); }

/// In camera pixels, of which the first spans 0 to 1. A result's first sample lies at the centre of its first.
inline QRectF place_of(const Outcome& result) {
  const double shift = 0.5 - 0.5 * result.region().columns / result.source->extent().columns;
  return rectangle_of(result.region()).translated(shift, shift);
}

}  // namespace fpmkit::viewer
