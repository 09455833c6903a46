#include <QDir>
#include <QLineEdit>

#include "tests/viewer/working.hpp"

namespace fpmkit::viewer {
namespace {

namespace fs = std::filesystem;

TEST(TypedText, PathsAndNumbersReadAsUsersExpect) {
  EXPECT_EQ(typed_path("~/out"), path_of(QDir::homePath()) / "out");
  EXPECT_EQ(typed_path("~out"), fs::current_path() / "~out");
  EXPECT_EQ(number_to(-0.0672, 0.06), "−0.07");
  EXPECT_EQ(number_to(-1e-4, 0.0015), "0.000");
  EXPECT_EQ(number_to(329.6, 3), "330");
  EXPECT_EQ(number_to(0.1234, 0), "0.123");
}

TEST_F(Working, OffersEveryDeclaredSettingOnTheSample) {
  click("Try a sample");
  settle();
  EXPECT_EQ(picture().scenery().caption, "Raw frame");
  for (const bool unfolded : {false, true}) {
    for (const OptionSpec& option : option_table())
      EXPECT_EQ(is_shown(text_of(option.key)), option.key != "na" && (unfolded || !option.advanced)) << option.key;
    click("options advanced");
  }
  click("Set-up");
  click("microscope advanced");
  EXPECT_EQ(find<QLineEdit>("na").placeholderText(), "0.1");
  for (const SetupSpec& spec : setup_table()) EXPECT_TRUE(is_shown(text_of(spec.key))) << spec.key;
}

}  // namespace
}  // namespace fpmkit::viewer
