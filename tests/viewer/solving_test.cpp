#include <QTextBrowser>

#include "app/pipeline/simulate_file.hpp"
#include "app/viewer/widgets/led_map.hpp"
#include "app/viewer/widgets/plot.hpp"
#include "io/profile_file.hpp"
#include "tests/viewer/working.hpp"

namespace fpmkit::viewer {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST_F(Working, FromAFolderOfTiffsToARegionAndItsCommandLine) {
  click("Open folder…");
  give_name(make_tiff_folder("Zoë's $cells; <b>"));
  settle();
  EXPECT_THAT(text("verdict"), HasSubstr("25 frames of 80 × 64"));
  EXPECT_FALSE(find("Reconstruct").isEnabled());
  EXPECT_EQ(find("wavelength").property("role"), "missing");
  EXPECT_TRUE(find("wavelength").font().italic());

  type("board", "rings 1,8,16");
  settle();
  EXPECT_EQ(find<LedMap>("order map").chart().directions.at(0), Point{});
  type("wavelength", "green");
  EXPECT_THAT(text("complaint"), HasSubstr("532nm"));
  for (const auto& [key, words] : {std::pair("na", "0.1"),
                                   {"wavelength", "532 nm"},
                                   {"pixel", "6.5um"},
                                   {"magnification", "4x"},
                                   {"board", "grid 5x5"},
                                   {"pitch", "4 mm"},
                                   {"order", "rows"},
                                   {"height", "65"}})
    type(key, words);
  settle();
  EXPECT_FALSE(find("height").font().italic()) << "it would pass for a hint";
  EXPECT_THAT(text("verdict"), HasSubstr("Ready to reconstruct"));
  EXPECT_THAT(find<QTextBrowser>("findings").toPlainText().toStdString(), HasSubstr("overlap"));

  click("Calibration");
  click("Calibrate");
  settle();
  EXPECT_NEAR(std::stod(text("Shift along columns")), 0.5, 0.15);
  click("Save profile…");
  give_name(folder / "scope");
  EXPECT_EQ(stated(read_profile_file(folder / "scope.toml").setup, "board"), "grid 5x5");

  click("Picture");
  click("Measure the resolution");
  type("iterations", "3");
  solve();
  expect_copied_command_to_reproduce("Zoë's $cells; <b>-result.h5");

  click("Region");
  drag(picture(), picture().to_screen().map(QPointF(10, 8)), picture().to_screen().map(QPointF(50, 40)));
  settle();
  ASSERT_TRUE(session->region_result());
  EXPECT_EQ(session->region_result()->region(), (Region{8, 10, 32, 40}));
  const double sharpness = session->region_result()->sharpness.value_or(0);
  find("focus slider").setFocus();
  press("Home");
  settle();
  EXPECT_LT(session->region_result()->report().settings.defocus_um, -50);
  EXPECT_NE(session->region_result()->sharpness, sharpness);
  expect_copied_command_to_reproduce("Zoë's $cells; <b>-region.h5");

  click("Clear region");
  EXPECT_EQ(session->result(), session->whole_result());
}

TEST_F(Working, ARegionIsCalibratedOnceAndFollowsTheSettings) {
  drop({make_stack()});
  settle();
  type("iterations", "2");
  type("roi", "4 4 24 24");
  settle();
  EXPECT_EQ(session->result()->region(), (Region{4, 4, 24, 24}));
  EXPECT_EQ(find<Plot>("convergence").series().values.size(), 2);
  type("iterations", "3");
  settle();
  EXPECT_EQ(find<Plot>("convergence").series().values.size(), 3);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "kept profiles"), {}), 1);

  click("Trust");
  auto& map = find<LedMap>("residual map");
  click(map, map.place_of(3));
  settle();
  EXPECT_TRUE(std::isnan(session->result()->report().residual_per_led[3]));
  click("Picture");
  expect_copied_command_to_reproduce("stack-region.h5");
}

TEST_F(Working, RemovesDriftAgainUnderTheKeptCalibration) {
  SimulationJob job{
      .stack = folder / "stack.h5",
      .settings = {.frame = {96, 96}, .board = {.layout = BoardLayout::rings, .rings = 4}, .phantom = Phantom::tissue}};
  const std::size_t frames = stated_microscope(job.settings).leds.size();
  for (std::size_t frame = 0; frame < frames; ++frame)
    job.settings.drift_px.push_back(double(frame) / double(frames) * Point{2.4, -1.8});
  simulate_file(job);
  drop({job.stack});
  settle();
  click("Calibration");
  click("Calibrate");
  settle();
  click("Picture");
  type("iterations", "2");
  type("roi", "20 20 24 24");
  settle();
  EXPECT_THAT(session->result()->report().evidence.calibration.value_or(Calibration{}).notes,
              testing::IsSupersetOf({HasSubstr("from the profile"), HasSubstr("drift of up to")}));
}

TEST_F(Working, SolvesARegionInColourAfterADraft) {
  drop({make_stack("b.h5", 470e-9), make_stack("g.h5"), make_stack("r.h5", 630e-9)});
  settle();
  type("iterations", "2");
  bool saw_draft = false;
  session->listen({Change::live}, [&] { saw_draft = saw_draft || picture().scenery().caption.contains("draft"); });
  click("Region");
  click(picture(), picture().rect().center());
  settle();
  EXPECT_TRUE(saw_draft);
  EXPECT_EQ(picture().scenery().caption, "Colour");
  EXPECT_EQ(picture().scenery().sheets.back().pyramid->layer().planes, 3);
  expect_copied_command_to_reproduce("colour-region.h5");

  const std::vector<std::string>& notes = window->commands().calibration()->notes;
  EXPECT_THAT(notes,
              testing::Contains(HasSubstr(
                  "defocus " + find<QLabel>("plane").text().section(',', 0, 0).replace(u'−', '-').toStdString())));

  click("Phase");
  click("Blue");
  settle();
  const Region corner{0, 0, 4, 4};
  EXPECT_EQ(picture().scenery().sheets.back().pyramid->layer().read(0, corner).pixels,
            session->result()->source->image(Quantity::phase, 2, corner).pixels);
}

TEST_F(Working, SaysBesideThePictureThatCalibrationFailed) {
  drop({make_stack("blank.h5", 532e-9, Phantom::blank)});
  settle();
  press("Ctrl+L");
  settle();
  EXPECT_THAT(text("warning"), HasSubstr("taken as stated"));
  EXPECT_EQ(text("plane"), "not searched for");
}

TEST_F(Working, ShowsThePictureLiveAndCancelsWithoutLosingTheLastResult) {
  open_for_quick_solves(make_stack());
  solve();
  const std::shared_ptr<Outcome> first = session->result();
  start_long_solve();
  answer(QMessageBox::Discard);
  wait_until([&] { return picture().scenery().caption.contains("being solved"); });
  EXPECT_THAT(text("activity"), HasSubstr("Reconstructing"));
  click("Cancel");
  settle();
  EXPECT_EQ(session->result(), first);
  EXPECT_EQ(picture().scenery().caption, "Amplitude");
  EXPECT_FALSE(is_shown("failure"));

  press("Ctrl+R");
  answer(QMessageBox::Discard);
  ASSERT_TRUE(session->is_solving());
  press("Esc");
  EXPECT_FALSE(session->is_solving());
}

TEST_F(Working, ClosesInTheMiddleOfARun) {
  open_for_quick_solves(make_stack());
  start_long_solve();
  wait_until([&] { return session->live().has_value(); });
  press("Ctrl+Q");
  answer(QMessageBox::Yes);
  wait_until([&] { return !window->isVisible(); });
  EXPECT_FALSE(session->result());
  restart();
  EXPECT_TRUE(is_empty(folder / "scratch"));
}

TEST_F(Working, BadInputGivesAMessageAndTheWorkStaysOpen) {
  open_for_quick_solves(make_stack());
  solve();
  const std::shared_ptr<Outcome> solved = session->result();
  write_file(folder / "cut short.h5", read_file(folder / "stack.h5").substr(0, 3000));
  write_file(folder / "<i>notes.tif", "not a picture");
  create_directory(folder / "empty");
  for (const char* name : {"cut short.h5", "<i>notes.tif", "empty", "missing.h5"}) {
    drop({folder / name});
    answer(QMessageBox::Discard);
    EXPECT_FALSE(session->can_solve()) << "the new data would take the result's place";
    settle();
    EXPECT_THAT(text("failure"), HasSubstr(name));
    EXPECT_EQ(session->result(), solved);
    click("Dismiss");
  }

  const std::shared_ptr<const Capture> capture = session->data().capture;
  write_file(folder / "broken.toml", "setup = [");
  drop({folder / "broken.toml"});
  EXPECT_THAT(text("failure"), HasSubstr("broken.toml"));
  EXPECT_EQ(session->data().capture, capture);
  write_file(folder / "other.toml", "[setup]\nboard = \"grid 3x3\"\npitch = \"4 mm\"\nheight = \"70 mm\"");
  drop({folder / "other.toml"});
  settle();
  EXPECT_THAT(text("verdict"), HasSubstr("cannot be read"));
  click("Remove");
  settle();
  click("Picture");

  type("iterations", "2000");
  click("Reconstruct");
  EXPECT_THAT(text("failure"), HasSubstr("1..1000"));
  EXPECT_FALSE(session->is_solving());
  type("iterations", "2");
  type("roi", "60 60 30 30");
  settle();
  EXPECT_THAT(text("failure"), HasSubstr("leaves the frames"));
  EXPECT_EQ(session->result(), solved);
}

}  // namespace
}  // namespace fpmkit::viewer
