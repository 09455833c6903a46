#include <sched.h>

#include "app/pipeline/failure.hpp"
#include "tests/app/program.hpp"

namespace fpmkit {
namespace {

class BadInput : public ProgramTest {
 protected:
  /// Both commands that read a stack refuse it alike.
  std::string refusal_of(const std::filesystem::path& stack) const {
    std::string message = refusal("reconstruct '" + stack.string() + "' -o r.h5 --preview r.png");
    EXPECT_EQ(refusal("inspect '" + stack.string() + "'"), message);
    EXPECT_THAT(message, says(stack.string()));
    return message;
  }

  std::string refusal_of_file() const {
    file.save();
    return refusal_of(file.path);
  }

  StackFile file;
};

TEST_F(BadInput, AMissingFile) { EXPECT_THAT(refusal_of("absent.h5"), says("absent.h5")); }

TEST_F(BadInput, AnotherKindOfFile) {
  write_file(folder / "notes.h5", "Ring board, 65 mm");
  EXPECT_THAT(refusal_of("notes.h5"), says("not an HDF5 file"));
}

TEST_F(BadInput, AMissingField) {
  file.fields.erase("wavelength");
  EXPECT_THAT(refusal_of_file(), says("missing", "wavelength"));
}

TEST_F(BadInput, MoreFramesThanLeds) {
  file.fields["encoder"] = {{3, 2}, {0, 0, 0, 4e-3, 4e-3, 0}};
  EXPECT_THAT(refusal_of_file(), says("4 frames", "3 LEDs"));
}

TEST_F(BadInput, ALengthInTheWrongUnit) {
  file.fields["wavelength"].values = {532};
  EXPECT_THAT(refusal_of_file(), says("wavelength", "metres"));
}

TEST_F(BadInput, ATruncatedFile) {
  std::filesystem::resize_file(folder / "stack.h5", std::filesystem::file_size(folder / "stack.h5") / 2);
  EXPECT_THAT(refusal_of("stack.h5"), says("truncated"));
}

TEST_F(BadInput, NoGpu) {
  for (const std::string command : {"reconstruct stack.h5 -o r.h5", "simulate -o s.h5", "inspect stack.h5"}) {
    EXPECT_THAT(refusal(command + " --device cuda"), says("--device cpu"));
  }
}

TEST_F(BadInput, ALimitOnFileSize) {
  EXPECT_THAT(refusal("reconstruct stack.h5 -o r.h5 --preview r.png", 1, "ulimit -f 16"), says("r.h5", "size limit"));
  EXPECT_THAT(refusal("simulate -o s.h5 --size 40 48 --leds 5", 1, "ulimit -f 16"), says("s.h5", "size limit"));
}

TEST_F(BadInput, NoMemoryLeft) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer cannot start under a memory limit";
#endif
  // On one core, the room that threads take is the same on every machine.
  const std::string limit = "taskset -pc " + std::to_string(sched_getcpu()) + " $$ >/dev/null && ulimit -d 100000";
  // One tile of this size takes 134 MB.
  EXPECT_THAT(refusal("reconstruct stack.h5 -o r.h5 --preview r.png --tile 256 --upsample 16", 1, limit),
              says("not enough memory"));
  // No thread's stack of this size fits.
  EXPECT_THAT(refusal("reconstruct stack.h5 -o r.h5", 1, limit + " -s 99000"), says("not enough memory"));
}

TEST(Failure, IsExplainedInTheUsersTerms) {
  EXPECT_THAT(explain_failure(std::bad_alloc()), says("not enough memory"));
  EXPECT_THAT(explain_failure(std::system_error(EAGAIN, std::generic_category())), says("not enough memory", "thread"));
  EXPECT_STREQ(explain_failure(Error("the lamp is off")), "the lamp is off");
}

}  // namespace
}  // namespace fpmkit
