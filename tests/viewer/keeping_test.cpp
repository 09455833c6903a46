#include <QLineEdit>
#include <QSplitter>
#include <QTreeWidget>

#include "tests/viewer/working.hpp"

namespace fpmkit::viewer {
namespace {

using testing::HasSubstr;

TEST_F(Working, AsksBeforeDiscardingAndRemembersItsLayout) {
  open_for_quick_solves(make_stack());
  solve();
  const std::shared_ptr<Outcome> solved = session->result();
  drop({folder / "stack.h5"});
  answer(QMessageBox::Cancel);
  EXPECT_EQ(session->result(), solved);

  window->resize(1200, 700);
  QWidget& handle = *find<QSplitter>("picture columns").handle(1);
  drag(handle, {0, 50}, {30, 50});
  const int panel_width = find<QSplitter>("picture columns").sizes()[0];
  press("Ctrl+Q");
  answer(QMessageBox::Save);
  give_name(folder / "kept");
  wait_until([&] { return !window->isVisible(); });
  expect_same_pixels(*solved->source, *open_result(folder / "kept.h5"));

  restart();
  EXPECT_EQ(window->size(), QSize(1200, 700));
  auto& recent = find<QTreeWidget>("recent");
  EXPECT_EQ(recent.topLevelItem(0)->text(0), "kept.h5");
  click(*recent.viewport(), recent.visualItemRect(recent.topLevelItem(1)).center());
  settle();
  EXPECT_EQ(session->data().name, "stack.h5");
  EXPECT_EQ(find<QSplitter>("picture columns").sizes()[0], panel_width);
}

TEST_F(Working, ExportsEveryFormatAndNeverOverTheInput) {
  open_for_quick_solves(make_stack());
  solve();
  for (const ExportFormat& format : export_formats()) {
    EXPECT_EQ(window->isWindowModified(), !exists(folder / "out.h5"));
    press("Ctrl+E");
    give_name(folder / "out", text_of(format.name));
    settle();
    EXPECT_TRUE(exists(folder / ("out" + std::string(format.extensions[0])))) << format.name;
  }
  const std::string before = read_file(folder / "stack.h5");
  write_file(folder / "notes.h5", "mine");
  press("Ctrl+S");
  give_name(folder / "notes");
  answer(QMessageBox::No);
  settle();
  EXPECT_EQ(read_file(folder / "notes.h5"), "mine");
  press("Ctrl+S");
  give_name(folder / "stack");
  answer(QMessageBox::Yes);
  settle();
  EXPECT_THAT(text("failure"), HasSubstr("stack.h5"));
  EXPECT_EQ(read_file(folder / "stack.h5"), before);

  type("roi", "4 4 24 24");
  settle();
  EXPECT_FALSE(is_shown("failure"));
  press("Ctrl+S");
  give_name(folder / "out");
  answer(QMessageBox::Yes);
  settle();
  EXPECT_THAT(session->unsaved_results(), testing::ElementsAre(session->whole_result())) << "its file was replaced";
  click("Clear region");
  type("iterations", "5");

  press("Ctrl+O");
  give_name(folder / "out.h5");
  answer(QMessageBox::Discard);
  settle();
  EXPECT_EQ(find<QLineEdit>("iterations").text(), "2") << "as the result was solved";
  EXPECT_FALSE(find("iterations").isEnabled());
  click("options advanced");
  EXPECT_TRUE(is_shown("update"));
  EXPECT_EQ(picture().scenery().caption, "Amplitude");
  EXPECT_FALSE(find("Reconstruct").isEnabled());
}

}  // namespace
}  // namespace fpmkit::viewer
