#include "app/pipeline/export_file.hpp"
#include "tests/app/program.hpp"
#include "tests/support/numbered_result.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
using testing::IsEmpty;

class EachFormat : public testing::TestWithParam<std::string> {
 protected:
  /// Every byte of a file, or of a folder's files.
  static std::string content(const fs::path& path) {
    if (!is_directory(path)) return read_file(path);
    std::string all;
    for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(path), {})) all += content(entry);
    return all;
  }

  TemporaryFolder folder;
  std::string name = "out." + GetParam();
  fs::path path = folder / name;
  NumberedResult result{{40, 600}};
};

TEST_P(EachFormat, ReplacesOnlyByForceAndRepeatsItsBytes) {
  Export(path).write(result);
  const std::string first = content(path);
  EXPECT_THAT(error_of([&] { const Export output(path); }), says(name, "--force"));
  Export(path, {.force = true}).write(NumberedResult({9, 9}, 3));
  EXPECT_FALSE(content(path) == first);
  Export(path, {.force = true}).write(result);
  EXPECT_TRUE(content(path) == first);
  EXPECT_EQ(folder.names(), Names{name});
}

TEST_P(EachFormat, LeavesNothingIfCancelledAtAnyStep) {
  std::vector<double> shares;
  Export(path).write(result, {[&](std::string_view, double done) { shares.push_back(done); }});
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  ASSERT_EQ(shares.back(), 1);
  remove_all(path);
  for (std::size_t steps = 0; steps + 1 < shares.size(); ++steps) {
    std::stop_source source;
    std::size_t seen = 0;
    const auto count = [&](std::string_view, double) { return seen++ == steps && source.request_stop(); };
    EXPECT_THROW(Export(path).write(result, {count, source.get_token()}), Cancelled);
    ASSERT_THAT(folder.names(), IsEmpty());
  }
}

TEST_P(EachFormat, KeepsTheOldOutputIfTheDiskFills) {
  Export(path).write(result);
  const std::string old = content(path);
  for (const std::size_t size : {0uz, 100uz, is_directory(path) ? 3000 : old.size() - 1}) {
    const std::string message = error_of([&] {
      const FileSizeLimit limit(size);
      Export(path, {.force = true}).write(result);
    });
    EXPECT_THAT(message, says("cannot write", name)) << size;
    EXPECT_TRUE(content(path) == old);
    EXPECT_EQ(folder.names(), Names{name});
  }
}

INSTANTIATE_TEST_SUITE_P(Export, EachFormat, testing::Values("h5", "ome.tif", "ome.zarr", "png", "html"));

TEST(Export, NeverDeletesAFolderThatIsMoreThanAStore) {
  const TemporaryFolder folder;
  const fs::path store = folder / "a.zarr";
  const auto refusal = [&](const std::vector<fs::path>& inputs) {
    return error_of([&] { const Export output(store / "", {true, inputs}); });
  };
  create_directories(store / "0");
  write_file(store / "0/.zarray", "{}");
  EXPECT_THAT(refusal({}), says("a.zarr", "not part of a Zarr store"));

  write_file(store / ".zgroup", "{}");
  write_file(store / "notes.txt", "mine");
  EXPECT_THAT(refusal({}), says("notes.txt"));

  rename(store / "notes.txt", store / "0/stack.h5");
  create_symlink(store / "0/stack.h5", folder / "link.h5");
  EXPECT_THAT(refusal({folder / "link.h5"}), says("link.h5", "never replaced"));
  EXPECT_EQ(read_file(store / "0/stack.h5"), "mine");
}

TEST(Export, ReplacesALinkToAFolderAndNotTheFolder) {
  const TemporaryFolder folder;
  create_directory(folder / "mine");
  write_file(folder / "mine/notes.txt", "mine");
  create_directory_symlink(folder / "mine", folder / "link.zarr");
  Export(folder / "link.zarr/", {.force = true}).write(NumberedResult({2, 2}));
  EXPECT_FALSE(is_symlink(folder / "link.zarr"));
  EXPECT_EQ(read_file(folder / "mine/notes.txt"), "mine");
}

using ExportVerb = ProgramTest;

TEST_F(ExportVerb, NamesWhatIsWrong) {
  succeed("reconstruct stack.h5 -o r.h5 --calibrate off --iterations 1");
  EXPECT_THAT(refusal("export r.h5 -o r.jpg"), says("r.jpg", ".ome.tif", ".png"));
  EXPECT_THAT(refusal("export r.h5 -o ./r.h5 --force"), says("never replaced"));
  EXPECT_THAT(refusal("export stack.h5 -o r.png"), says("stack.h5", "reconstruct"));
  EXPECT_THAT(refusal("export r.h5 -o nowhere/r.zarr"), says("nowhere/r.zarr", "folder"));
  EXPECT_THAT(refusal("export r.h5 -o r.png --show both", 2), says("amplitude|phase"));
}

}  // namespace
}  // namespace fpmkit
