#include <QApplication>
#include <QComboBox>
#include <QSlider>
#include <QTest>
#include <QWheelEvent>

#include "app/viewer/widgets/histogram.hpp"
#include "app/viewer/widgets/led_map.hpp"
#include "app/viewer/widgets/plot.hpp"
#include "tests/viewer/driver.hpp"

namespace fpmkit::viewer {
namespace {

using testing::HasSubstr;

class Looking : public WindowTest {
 protected:
  void SetUp() override {
    open_for_quick_solves(make_stack());
    solve();
  }

  const ResultSource& result() const { return *session->result()->source; }
  const Shading& shading() const { return picture().scenery().sheets.back().shading; }
  float value(Quantity quantity, Index sample) const {
    return result().image(quantity, 0, {sample.row, sample.column, 1, 1})(0, 0);
  }
  /// Sample (0, 0) lies at the centre of the first camera pixel.
  QPointF on_screen(Index sample) const {
    const double upsample = double(result().extent().columns) / scene().frame.columns;
    return picture().to_screen().map(QPointF(0.5 + sample.column / upsample, 0.5 + sample.row / upsample));
  }
  QRgb drawn_at(QPointF place) const {
    return picture().grab(QRect(place.toPoint(), QSize(1, 1))).toImage().pixel(0, 0);
  }
  void scroll(QPointF place, int notches) const {
    QWheelEvent event(place, picture().mapToGlobal(place), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&picture(), &event);
  }
};

TEST_F(Looking, DrawsAndReadsTheSampleUnderThePointer) {
  constexpr Index sample{70, 101};
  click("Smooth pixels");
  const QPointF place = on_screen(sample);
  scroll(place, 8);
  EXPECT_LT(QLineF(place, on_screen(sample)).length(), 0.01);
  drag(picture(), {200, 200}, {170, 220});
  EXPECT_LT(QLineF(place + QPointF(-30, 20), on_screen(sample)).length(), 0.01);
  EXPECT_EQ(drawn_at(on_screen(sample)), shading().colour(value(Quantity::amplitude, sample)));

  click("Phase");
  settle();
  EXPECT_EQ(drawn_at(on_screen(sample)), shading().colour(value(Quantity::phase, sample)));
  hover(picture(), on_screen(sample));
  settle();
  const QString x_um = QString::number(1e6 * sample.column * result().reports()[0].pixel_size_m, 'f', 1);
  EXPECT_NEAR(std::stod(text("status").substr(2)), x_um.toDouble(), 0.06);
  EXPECT_THAT(text("status"), HasSubstr("phase " + number(value(Quantity::phase, sample)).toStdString() + " rad"));

  press("Ctrl+0");
  EXPECT_LT(QLineF(place, on_screen(sample)).length(), 0.01);
  press("Ctrl+1");
  EXPECT_NEAR((on_screen({0, 50}) - on_screen({0, 0})).x(), 50, 1e-6);
}

TEST_F(Looking, EachViewAndComparisonShowsSomethingElse) {
  std::vector<QImage> seen;
  for (const char* name : {"Phase", "DIC", "Dark field", "Spectrum", "Amplitude", "Side by side", "Swipe"}) {
    click(name);
    settle();
    const QImage inner = picture().grab(picture().rect().adjusted(100, 100, -100, -100)).toImage();
    EXPECT_EQ(std::ranges::count(seen, inner), 0) << name;
    seen.push_back(inner);
  }
  const QPointF middle = picture().rect().center(), right = middle + QPointF(60, -50);
  const QImage solved = picture().grab(QRect(right.toPoint(), QSize(20, 20))).toImage();
  const QTransform view = picture().to_screen();
  drag(picture(), middle, middle + QPointF(150, 0));
  EXPECT_EQ(picture().to_screen(), view);
  EXPECT_NE(picture().grab(QRect(right.toPoint(), QSize(20, 20))).toImage(), solved);
}

TEST_F(Looking, SetsContrastAndColours) {
  const Shading fitted = shading();
  auto& histogram = find<Histogram>("histogram");
  const float quarter = std::lerp(fitted.low, fitted.high, 0.25f);
  drag(histogram, {histogram.x_of(fitted.low), 40}, {histogram.x_of(quarter), 40});
  EXPECT_NEAR(shading().low, quarter, 0.01 * (fitted.high - fitted.low));
  type("high limit", "500");
  EXPECT_EQ(shading().high, 500);
  type("high limit", "-3");
  EXPECT_EQ(shading().high, 500);
  click("Auto");
  EXPECT_EQ(shading().low, fitted.low);

  click("Phase");
  settle();
  QTest::keyClicks(&find("colour map"), "wheel");
  EXPECT_TRUE(shading().palette->cyclic);
  EXPECT_FLOAT_EQ(shading().high - shading().low, 2 * pi);
  EXPECT_EQ(window->commands().look.colour_map, "wheel");
  click("Spectrum");
  settle();
  EXPECT_EQ(window->commands().look.colour_map, "grey") << "a PNG then shows the amplitude";
}

TEST_F(Looking, TheRulerPlotsAProfileInMicrometres) {
  click("Ruler");
  settle();
  drag(picture(), on_screen({60, 20}), on_screen({60, 140}));
  settle();
  const Series& profile = find<Plot>("line profile").series();
  ASSERT_NEAR(double(profile.values.size()), 121, 1);
  const double pixel_um = 1e6 * result().reports()[0].pixel_size_m;
  EXPECT_NEAR(profile.step_x * double(profile.values.size() - 1), 120 * pixel_um, pixel_um);
  EXPECT_NEAR(profile.values.back(), value(Quantity::amplitude, {60, 140}), 0.1 * (shading().high - shading().low));
}

TEST_F(Looking, AHiddenPageLetsGoOfADiscardedResult) {
  click("Trust");
  settle();
  const std::weak_ptr<const ResultSource> first = session->result()->source;
  click("Reconstruct");
  answer(QMessageBox::Discard);
  settle();
  wait_until([&] { return first.expired(); });
}

TEST_F(Looking, ScrubsFramesAndPicksThemFromTheMap) {
  click("Raw data");
  settle();
  auto& map = find<LedMap>("brightness map");
  EXPECT_EQ(map.chart().selected, 12);
  EXPECT_GT(map.chart().values.at(12), 10 * map.chart().values.at(0));
  const float bright = find<Canvas>("frame").scenery().sheets.at(0).shading.high;
  click(map, map.place_of(0));
  settle();
  EXPECT_LT(find<Canvas>("frame").scenery().sheets.at(0).shading.high, bright / 5);
  press("Right");
  click("denoised");
  click("left out");
  settle();
  EXPECT_EQ(session->options().leave_out, std::vector{1});
  EXPECT_TRUE(find<Canvas>("frame").scenery().reference);
}

TEST_F(Looking, ShowsThePupilOfTheClickedPlace) {
  click("options advanced");
  QTest::keyClicks(&find("tile"), "64");
  click("Measure the resolution");
  click("Reconstruct");
  answer(QMessageBox::Discard);
  settle();
  click("Trust");
  settle();
  const Report& report = result().reports()[0];
  ASSERT_GT(report.tiles.size(), 1);
  auto& places = find<Canvas>("places");
  for (const TileResult& tile : {report.tiles.front(), report.tiles.back()}) {
    click(places, places.to_screen().map(QPointF(tile.centre_px.column, tile.centre_px.row)));
    EXPECT_EQ(find<Plot>("zernike terms").series().values.at(1), tile.zernike_rad[zernike::defocus]);
  }
  EXPECT_THAT(text("resolution"), HasSubstr(length_text(report.evidence.resolution_m.value_or(0)).toStdString()));
}

}  // namespace
}  // namespace fpmkit::viewer
