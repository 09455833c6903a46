#include <QTreeWidget>

#include "tests/viewer/working.hpp"

namespace fpmkit::viewer {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST_F(Working, RunsAQueuePastABrokenStackAndFollowsAFolder) {
  open_for_quick_solves(make_stack("first.h5"));
  write_file(folder / "broken.h5", "no stack");
  click("Queue");
  for (const fs::path& path : {folder / "first.h5", folder / "broken.h5", make_stack("last.h5")}) {
    click("Add files…");
    give_name(path);
  }
  type("results folder", name_of(folder / "out"));
  click("Run the queue");
  settle();
  auto& queue = find<QTreeWidget>("queue");
  const auto state = [&](int line) {
    return line < queue.topLevelItemCount() ? queue.topLevelItem(line)->text(1).toStdString() : "";
  };
  EXPECT_THAT(state(0), HasSubstr("Done"));
  EXPECT_EQ(state(1), "Failed");
  EXPECT_EQ(open_result(path_of(queue.topLevelItem(2)->text(2)))->reports()[0].settings.iterations, 2);

  create_directory(folder / "incoming");
  click("Follow a folder…");
  give_name(folder / "incoming");
  rename(make_stack("new.h5"), folder / "incoming" / "new.h5");
  wait_until([&] { return state(3).starts_with("Done"); });
  click("Cancel");
  queue.setCurrentItem(queue.topLevelItem(3));
  queue.setFocus();
  press("Return");
  settle();
  EXPECT_EQ(session->result()->file.parent_path(), folder / "out");
}

}  // namespace
}  // namespace fpmkit::viewer
