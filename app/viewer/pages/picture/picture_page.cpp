#include <algorithm>

#include "app/viewer/pages/picture/panels.hpp"
#include "app/viewer/pages/picture/probe.hpp"
#include "app/viewer/widgets/annotations.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {
namespace {

enum Tool { pan, region, ruler };
constexpr int least_region_side = 16;

/// Whole camera pixels, moved and cut so as to lie in the frame.
Region region_from(const QRectF& drawn, Extent frame) {
  const auto stretch = [](double centre, double length, int limit) {
    const int count = std::min(std::max(int(std::lround(length)), least_region_side), limit);
    return std::pair(std::clamp(int(std::lround(centre - count / 2.0)), 0, limit - count), count);
  };
  const auto [row, rows] = stretch(drawn.center().y(), drawn.height(), frame.rows);
  const auto [column, columns] = stretch(drawn.center().x(), drawn.width(), frame.columns);
  return {row, column, rows, columns};
}

class PicturePage final : public Page {
 public:
  explicit PicturePage(Commands& all_commands) : Page(all_commands) {
    stage_->on_hover = [this](std::optional<QPointF> place) { probe_.read_at(place); };
    stage_->draw_overlay = [this](QPainter& painter, const QTransform& to_screen) { draw(painter, to_screen); };
    stage_->on_shown = [this] { refresh(); };
    whole_field_->setProperty("role", "small");
    QWidget* const bar = row({views_, nullptr, whole_field_, tools_}, 5);
    bar->setProperty("role", "bar");
    profile_part_->setMinimumHeight(170);
    QWidget* const middle =
        column({bar, growing(split("profile", Qt::Vertical, {growing(stage_, 4), growing(profile_part_)}))});
    middle->layout()->setSpacing(0);
    fill(this,
         split("picture columns", Qt::Horizontal, {make_settings_panel(commands), growing(middle), display_.widget}));
    setFocusProxy(stage_);
    follow({Change::opened}, [this] { take_tool(pan); });
    follow({Change::settings, Change::capture}, [this] { refresh(); });
  }

 private:
  void refresh() {
    const bool has_picture = session.result() || session.live();
    views_->choose(int(stage_->look().view));
    for (const View view : {View::amplitude, View::phase, View::dic, View::dark_field, View::spectrum})
      views_->entry(int(view))->setEnabled(session.result() || view == View::amplitude ||
                                           (has_picture && view == View::phase));
    views_->entry(int(View::colour))->setVisible(stage_->is_in_colour());
    tools_->entry(region)->setEnabled(session.data().capture && stage_->shown_view() != View::spectrum);
    if (tools_->chosen() == region && !tools_->entry(region)->isEnabled()) take_tool(pan);

    const std::optional<Region>& roi = session.options().roi;
    whole_field_->setVisible(roi.has_value());
    if (std::exchange(framed_, roi) != roi && stage_->shown_view() != View::spectrum) {
      const QRectF part = roi ? rectangle_of(*roi) : QRectF();
      const double room = 0.2 * std::max(part.width(), part.height());
      stage_->look_at(roi ? part.adjusted(-room, -room, room, room) & stage_->scenery().field
                          : stage_->scenery().field);
    }
    display_.refresh();
    probe_.refresh();
  }

  void take_tool(int tool) {
    tools_->choose(tool);
    profile_part_->setVisible(tool == ruler);
    probe_.lay_ruler({});
    stage_->on_click = nullptr;
    stage_->on_drag = nullptr;
    if (tool == ruler) stage_->on_drag = [this](const QLineF& drag, bool) { probe_.lay_ruler(drag); };
    if (tool != region) return;
    commands.say("Drag a rectangle to solve just that, or click for a small square");
    stage_->on_drag = [this](const QLineF& drag, bool finished) {
      drawn_ = QRectF(drag.p1(), drag.p2()).normalized() & stage_->scenery().field;
      if (finished) choose_region(std::exchange(drawn_, {}));
      stage_->update();
    };
    stage_->on_click = [this](QPointF place) {
      const QPointF reach(quick_region_side / 2.0, quick_region_side / 2.0);
      if (stage_->scenery().field.contains(place)) choose_region({place - reach, place + reach});
    };
  }

  void choose_region(const QRectF& drawn) {
    if (drawn.isEmpty() || !session.data().capture) return;
    stage_->setFocus();
    set_region(region_from(drawn, session.data().microscope().frame));
  }

  void set_region(std::optional<Region> roi) {
    Options options = session.options();
    options.roi = roi;
    session.set_options(options);
  }

  void draw(QPainter& painter, const QTransform& to_screen) const {
    probe_.draw(painter, to_screen);
    if (stage_->shown_view() == View::spectrum && session.result()) {
      const Report& report = session.result()->source->reports()[stage_->is_in_colour() ? stage_->look().channel : 0];
      for (const auto& [name, na] :
           {std::pair("objective", report.optics.numerical_aperture), std::pair("synthetic", report.synthetic_na)}) {
        draw_circle(painter, to_screen, {}, na, Qt::white, Qt::DashLine);
        draw_tag(painter, to_screen.map(QPointF(0, -na)) - QPointF(0, 4), Qt::AlignHCenter | Qt::AlignBottom,
                 name + (" NA " + number(na)));
      }
    } else if (!drawn_.isEmpty()) {
      draw_frame(painter, to_screen.mapRect(drawn_), Qt::white);
      draw_tag(painter, to_screen.map(drawn_.topLeft()) - QPointF(0, 4), Qt::AlignLeft | Qt::AlignBottom,
               QString("%1 × %2 pixels").arg(qRound(drawn_.width())).arg(qRound(drawn_.height())));
    } else if (const std::optional<Region>& roi = session.options().roi) {
      draw_frame(painter, to_screen.mapRect(rectangle_of(*roi)), ink::mark);
    }
  }

  Stage* stage_ = new Stage(session);
  StagePanel display_ = make_display_panel(commands, *stage_);
  Plot* profile_ = new Plot("line profile");
  QWidget* profile_part_ = column({profile_}, 10);
  Probe probe_{session, *stage_, *profile_, [this](const QString& text) { commands.say(text); }};
  QRectF drawn_;
  std::optional<Region> framed_;
  Choice* views_ =
      new Choice({{"Amplitude", "What the specimen absorbs, in √counts"},
                  {"Phase", "How far the specimen delays the light, in radians"},
                  {"Colour", "The three amplitudes, as in white light"},
                  {"DIC", "Differential interference contrast, simulated from the result"},
                  {"Dark field", "Only the scattered light, simulated from the result"},
                  {"Spectrum", "The result's Fourier transform, of its middle 2048 pixels if it is larger"}},
                 [this](int view) {
                   Look look = stage_->look();
                   look.view = View(view);
                   stage_->set_look(look);
                 });
  Choice* tools_ =
      new Choice({{"Pan", "Drag to pan, scroll to zoom, double-click to fit"},
                  {"Region", "Drag a rectangle to solve just that. It follows the settings and the focus."},
                  {"Ruler", "Drag a line for its length in µm, and its profile"}},
                 [this](int tool) { take_tool(tool); });
  QPushButton* whole_field_ = button("Clear region", "Go back to the whole field", [this] { set_region({}); });
};

}  // namespace

QWidget* make_picture_page(Commands& commands) { return new PicturePage(commands); }

}  // namespace fpmkit::viewer
