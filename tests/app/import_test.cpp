#include "tests/app/program.hpp"

namespace fpmkit {
namespace {

using ImportCommand = ProgramTest;

TEST_F(ImportCommand, TakesTheSetupFromFlagsAndAProfile) {
  write_file(folder / "scope.toml", "[setup]\nwavelength = '630 nm'\nheight = '9 cm'\n");
  EXPECT_THAT(succeed("import stack.h5 -o copy.h5 --profile scope.toml --height '80 mm' --na 0.12"),
              says("25 frames", "630 nm"));
  EXPECT_THAT(load(folder / "copy.h5", "zled").values, testing::ElementsAre(0.08));
  EXPECT_THAT(load(folder / "copy.h5", "NA").values, testing::ElementsAre(0.12));
  EXPECT_EQ(load(folder / "copy.h5", "ptychogram").values, load(folder / "stack.h5", "ptychogram").values);
}

TEST_F(ImportCommand, EveryVerbThatReadsFramesTakesTheSameFlags) {
  for (const std::string verb :
       {"import -o a.h5", "inspect", "denoise -o a.h5", "calibrate -o a.toml", "reconstruct -o a.h5"}) {
    EXPECT_THAT(refusal(verb + " stack.h5 --board 4x4 --pitch 4mm"), says("25 frames", "16 LEDs"));
    EXPECT_THAT(refusal(verb + " stack.h5 --pixel 6.5mm", 2), says("pixel", "0.4 to 100 um"));
  }
  EXPECT_THAT(refusal("inspect stack.h5 --order rows snake"), says("\"snake\"", "quotes"));
}

}  // namespace
}  // namespace fpmkit
