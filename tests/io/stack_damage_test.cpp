#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "io/descriptor.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "tests/io/failures.hpp"
#include "tests/io/stack_file.hpp"

namespace fpmkit {
namespace {

TEST(StackDamage, RefusesWhatIsNotAStackFileWithoutPrinting) {
  const StackFile file;
  testing::internal::CaptureStderr();
  EXPECT_THAT(file.read_error(), says(file.path.string(), "no such file"));
  for (const char* text : {"", "a note about the experiment"}) {
    write_file(file.path, text);
    EXPECT_THAT(file.read_error(), says(file.path.string(), "not an HDF5 file"));
  }
  EXPECT_THAT(error_of([&] { open_stack(file.folder.path()); }), says("not an HDF5 file"));
  ASSERT_EQ(::mkfifo((file.folder / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(error_of([&] { open_stack(file.folder / "pipe"); }), says("ordinary file"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(StackDamage, RefusesAFileThatIsStillBeingWritten) {
  const StackFile file;
  file.save();
  const Descriptor writer(::open(file.path.c_str(), O_RDWR));
  ASSERT_EQ(::flock(writer.get(), LOCK_EX), 0);
  EXPECT_THAT(file.read_error(), says("open for writing"));
}

TEST(StackDamage, TellsOfTruncationBeforeAndAfterOpening) {
  const StackFile file({4, 60, 50});
  {
    const auto stack = file.open();
    resize_file(file.path, file_size(file.path) / 2);
    EXPECT_THAT(error_of([&] { MemoryStack::copy_of(*stack); }), says(file.path.string(), "`ptychogram`", "truncated"));
  }
  EXPECT_THAT(file.read_error(), says(file.path.string(), "truncated"));
}

/// Flips a byte in the middle of the chunk that starts frame 2.
std::string error_after_corrupting(const Hdf5Step& layout) {
  StackFile file({4, 60, 50});
  file.frames().layout = layout;
  file.save();
  haddr_t offset = 0;
  hsize_t size = 0;
  visit(file.path, H5F_ACC_RDONLY, [&](hid_t root) {
    check(H5Dget_chunk_info_by_coord(Handle(H5Dopen2(root, "ptychogram", H5P_DEFAULT)), Shape{2, 0, 0}.data(), nullptr,
                                     &offset, &size));
  });
  std::string bytes = read_file(file.path);
  bytes.at(offset + size / 2) ^= 0x55;
  write_file(file.path, bytes);
  return file.read_error();
}

TEST(StackDamage, NamesTheFrameOfACorruptChunk) {
  constexpr H5Z_filter_t deflate = H5Z_FILTER_DEFLATE;
  EXPECT_THAT(error_after_corrupting(chunked({1, 60, 50}, {deflate})), says("frame 2 of `ptychogram`", "decompress"));
  EXPECT_THAT(error_after_corrupting(chunked({2, 9, 9}, {deflate})), says("frame 2", "decompress"));
  EXPECT_THAT(error_after_corrupting(chunked({1, 60, 50}, {H5Z_FILTER_FLETCHER32})), says("frame 2", "checksum"));
  EXPECT_THAT(error_after_corrupting(chunked({1, 60, 50}, {deflate, deflate})), says("frame 2", "damaged"));
}

TEST(StackDamage, RefusesAChunkOfTheWrongSize) {
  for (const auto& [byte_count, symptom] : {std::pair{7, "wrong size"}, {9000, "damaged"}}) {
    StackFile file;
    file.frames().layout = chunked({1, 6, 5}, {H5Z_FILTER_SHUFFLE});
    const std::string chunk(byte_count, 'x');
    file.finally = [&](hid_t root) {
      check(H5Dwrite_chunk(Handle(H5Dopen2(root, "ptychogram", H5P_DEFAULT)), H5P_DEFAULT, 0, Shape{1, 0, 0}.data(),
                           chunk.size(), chunk.data()));
    };
    EXPECT_THAT(file.refusal(), says("frame 1", symptom));
  }
}

TEST(StackDamage, NamesAFilterThatIsNotInstalled) {
  constexpr H5Z_filter_t set_aside_for_testing = 400;
  StackFile file;
  file.frames().layout = [](hid_t creation) {
    chunked({1, 6, 5})(creation);
    H5Pset_filter(creation, set_aside_for_testing, H5Z_FLAG_OPTIONAL, 0, nullptr);
  };
  EXPECT_THAT(file.refusal(), says("`ptychogram`", "filter 400", "gzip"));
}

TEST(StackDamage, TellsOfAFormatThatIsTooNew) {
  const StackFile file;
  file.save();
  // Each dataset's layout message: its type, size and flags, then version 3 and the contiguous class.
  const std::string header("\x08\0\x18\0\0\0\0\0\x03\x01", 10);
  std::string bytes = read_file(file.path);
  for (std::size_t at = bytes.find(header); at != std::string::npos; at = bytes.find(header)) bytes[at + 8] = 99;
  write_file(file.path, bytes);
  EXPECT_THAT(file.read_error(), says("newer HDF5", "libver"));
}

/// A stack whose frames are kept under the name "kept", beside another sound stack.
class IndirectFrames : public testing::Test {
 protected:
  IndirectFrames() {
    other.save();
    file.fields["kept"] = file.fields.extract("ptychogram").mapped();
  }

  static StoredArray virtual_view(const std::string& file_name, const std::string& dataset_name,
                                  const Shape& shape = {4, 6, 5}) {
    return {.shape = shape, .type = H5T_STD_U16LE, .layout = [=](hid_t creation) {
              const Handle space(H5Screate_simple(3, shape.data(), nullptr));
              check(H5Pset_virtual(creation, space, file_name.c_str(), dataset_name.c_str(), space));
            }};
  }

  void link_outside(hid_t root, const char* target, const char* name) const {
    check(H5Lcreate_external(other.path.c_str(), target, root, name, H5P_DEFAULT, H5P_DEFAULT));
  }

  StackFile file, other;
};

TEST_F(IndirectFrames, AreReadWithinTheFile) {
  const std::vector<float> expected = read_image(*open_stack(other.path), 3, {0, 0, 6, 5}).pixels;
  file.finally = [](hid_t root) { H5Lcreate_soft("kept", root, "ptychogram", H5P_DEFAULT, H5P_DEFAULT); };
  EXPECT_EQ(read_image(*file.open(), 3, {0, 0, 6, 5}).pixels, expected);
  file.finally = {};
  file.fields["ptychogram"] = virtual_view(".", "kept");
  EXPECT_EQ(read_image(*file.open(), 3, {0, 0, 6, 5}).pixels, expected);
}

TEST_F(IndirectFrames, AreRefusedOnlyIfNeverWrittenHoweverLarge) {
  const Shape shape{4, 600, 500};
  file.fields["kept"] = {shape, std::vector(4uz * 600 * 500, 7.0), H5T_STD_U16LE};
  file.fields["ptychogram"] = virtual_view(".", "kept", shape);
  EXPECT_EQ(read_image(*file.open(), 3, {599, 499, 1, 1}).pixels.at(0), 7);
  file.fields["ptychogram"] = {.shape = shape, .type = H5T_STD_U16LE};
  EXPECT_THAT(file.refusal(), says("`ptychogram`", "never written"));

  const Shape vast{4, 6000, 5000};
  file.fields["kept"] = {.shape = vast, .type = H5T_STD_U16LE};
  file.fields["ptychogram"] = virtual_view(".", "kept", vast);
  EXPECT_THAT(file.refusal(), says("`ptychogram`", "never written"));
}

TEST_F(IndirectFrames, AreRefusedBehindAnExternalLink) {
  file.finally = [&](hid_t root) { link_outside(root, "ptychogram", "ptychogram"); };
  EXPECT_THAT(file.refusal(), says("`ptychogram`", "external link"));
  file.finally = [&](hid_t root) {
    link_outside(root, "/", "outside");
    H5Lcreate_soft("outside/ptychogram", root, "ptychogram", H5P_DEFAULT, H5P_DEFAULT);
  };
  EXPECT_THAT(file.refusal(), says("`ptychogram`", "external link"));
}

TEST_F(IndirectFrames, AreRefusedInExternalStorage) {
  file.fields["raw"] = {.shape = {4, 6, 5}, .layout = [&](hid_t creation) {
                          H5Pset_external(creation, other.path.c_str(), 0, H5F_UNLIMITED);
                        }};
  file.fields["ptychogram"] = file.fields["raw"];
  EXPECT_THAT(file.refusal(), says("`ptychogram`", "external storage"));
  file.fields["ptychogram"] = virtual_view(".", "raw");
  EXPECT_THAT(file.refusal(), says("`raw`", "external storage"));
}

TEST_F(IndirectFrames, AreRefusedInAVirtualDatasetThatLeavesTheFileOrLoops) {
  file.fields["ptychogram"] = virtual_view(other.path, "ptychogram");
  EXPECT_THAT(file.refusal(), says("`ptychogram`", "another file"));
  file.fields["ptychogram"] = virtual_view(".", "ptychogram");
  EXPECT_THAT(file.refusal(), says("`ptychogram`", "nested"));
}

}  // namespace
}  // namespace fpmkit
