#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <random>

#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

std::string explain(int code) {
  switch (code) {
    case EEXIST:
      return "it already exists; choose another name, or replace it with --force";
    case ENOENT:
    case ENOTDIR:
      return "its folder does not exist; create the folder or choose another";
    case EACCES:
    case EPERM:
    case EROFS:
      return "its folder is read-only or not open to you; choose another folder";
    case ENOSPC:
    case EDQUOT:
      return "the disk or your quota is full; free some space or choose another disk";
    case EFBIG:
      return "it would be larger than a file may be here; choose another disk or raise the file size limit";
    default:
      return errno_text(code);
  }
}

}  // namespace

fs::path temporary_beside(const fs::path& destination) {
  // Not made from the destination's name, which may already be as long as a name can be.
  std::random_device random;
  return without_last_slash(destination).parent_path() /
         fmt::format(".fpmkit-{:08x}{:08x}.partial", random(), random());
}

void fail_to_write(const fs::path& destination, std::string_view cause) {
  throw Error(fmt::format("cannot write {}: {}", destination.string(), cause));
}

void fail_to_write(const fs::path& destination, int code) { fail_to_write(destination, explain(code)); }

int write_at(const Descriptor& file, std::uint64_t offset, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::pwrite(file.get(), &bytes[done], bytes.size() - done, off_t(offset + done));
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) done += count;
  }
  return 0;
}

OutputFile::OutputFile(fs::path destination, Overwrite overwrite)
    : destination_(std::move(destination)), overwrite_(std::move(overwrite)) {
  if (destination_.empty()) throw Error("the output's name is empty; give a file name");
  check_destination();
  if (!destination_.has_filename()) fail("it ends in a slash, and that folder does not exist; give a file name");
  create();
}

OutputFile OutputFile::scratch(const fs::path& output) {
  OutputFile file;
  file.destination_ = output;
  file.create();
  return file;
}

void OutputFile::create() {
  const fs::path name = temporary_beside(destination_);
  descriptor_ = Descriptor(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (descriptor_.get() < 0) fail_with_errno(errno);
  temporary_ = name;
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : destination_(std::move(other.destination_)),
      temporary_(std::exchange(other.temporary_, {})),
      overwrite_(std::move(other.overwrite_)),
      descriptor_(std::move(other.descriptor_)) {}

OutputFile::~OutputFile() {
  if (temporary_.empty()) return;
  // A library that failed to close the file still holds it, and would keep its space on a disk that is full.
  std::error_code ignored;
  fs::resize_file(temporary_, 0, ignored);
  fs::remove(temporary_, ignored);
}

void OutputFile::check_destination() const {
  std::error_code error;
  const fs::file_status name = fs::symlink_status(destination_, error);
  if (name.type() == fs::file_type::not_found) return;
  if (error) fail_with_errno(error.value());

  const fs::file_status target = fs::status(destination_, error);
  if (fs::is_directory(target)) fail("it is a folder; give a file name");
  if (fs::is_other(target)) fail("it is a device, pipe or socket; give the name of an ordinary file");
  for (const fs::path& input : overwrite_.inputs) {
    if (fs::equivalent(input, destination_, error)) {
      fail(fmt::format("it is the input {}, which is never replaced; choose another name", input.string()));
    }
  }
  if (!overwrite_.force) fail_with_errno(EEXIST);
}

void OutputFile::reserve(std::uint64_t offset, std::uint64_t byte_count) const {
  // Where a file system cannot reserve, the writes tell of a full disk instead.
  if (::fallocate(descriptor_.get(), 0, off_t(offset), off_t(byte_count)) == 0) return;
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail_with_errno(errno);
}

void OutputFile::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  if (const int code = write_at(descriptor_, offset, bytes)) fail_with_errno(code);
}

void OutputFile::commit() {
  // A network file system may report a failed write only now.
  if (::close(descriptor_.release()) != 0) fail_with_errno(errno);
  check_destination();
  const unsigned flags = overwrite_.force ? 0 : RENAME_NOREPLACE;
  int status = ::renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD, destination_.c_str(), flags);
  // Network file systems lack the flag. The destination was checked a moment ago, and a finished result must not be
  // lost.
  if (status != 0 && errno == EINVAL) status = ::rename(temporary_.c_str(), destination_.c_str());
  if (status != 0) fail_with_errno(errno);
  temporary_.clear();
}

}  // namespace fpmkit
