#pragma once

#include <QApplication>
#include <QClipboard>

#include "io/result_reader.hpp"
#include "tests/viewer/driver.hpp"

namespace fpmkit::viewer {

/// A window in which results are made.
class Working : public WindowTest {
 protected:
  static void expect_same_pixels(const ResultSource& a, const ResultSource& b) {
    ASSERT_EQ(a.extent(), b.extent());
    const Region all = whole(a.extent());
    for (int channel = 0; channel < a.channel_count(); ++channel) {
      for (const Quantity quantity : {Quantity::amplitude, Quantity::phase})
        EXPECT_TRUE(a.image(quantity, channel, all).pixels == b.image(quantity, channel, all).pixels);
    }
  }

  void expect_copied_command_to_reproduce(const std::string& output) const {
    click("Copy as command line");
    const std::string command = QApplication::clipboard()->text().toStdString();
    SCOPED_TRACE(command);
    ASSERT_EQ(run_shell(command + " --quiet --force"), 0);
    expect_same_pixels(*session->result()->source, *open_result(folder / output));
  }

  void start_long_solve() const {
    type("iterations", "1000");
    click("Reconstruct");
  }
};

}  // namespace fpmkit::viewer
