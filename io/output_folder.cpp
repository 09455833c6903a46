#include "io/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

bool is_zarr_node(const fs::path& folder) {
  std::error_code ignored;
  return std::ranges::any_of(std::array{".zgroup", ".zarray", "zarr.json"},
                             [&](const char* name) { return is_regular_file(folder / name, ignored); });
}

/// Anything visible that is not Zarr's own would be somebody's work.
void require_only_zarr(const fs::path& folder) {
  std::error_code error;
  for (const fs::path& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.filename();
    if (is_zarr_node(folder) && (name == "zarr.json" || is_zarr_node(entry))) continue;
    if (is_zarr_node(folder) && name.starts_with('.') && !is_directory(entry, error)) continue;
    fail_to_write(folder, fmt::format("it holds {}, which is not part of a Zarr store, so it is never replaced; choose "
                                      "another name",
                                      name));
  }
  if (error) fail_to_write(folder, error.value());
}

/// Either as the file itself or as a link to it.
bool holds(const fs::path& folder, const fs::path& input) {
  std::error_code ignored;
  for (fs::path path : {weakly_canonical(input, ignored), absolute(input, ignored)}) {
    for (; path.has_relative_path(); path = path.parent_path()) {
      if (equivalent(path, folder, ignored)) return true;
    }
  }
  return false;
}

}  // namespace

OutputFolder::OutputFolder(const fs::path& destination, Overwrite overwrite)
    : destination_(without_last_slash(destination)),
      temporary_(temporary_beside(destination_)),
      overwrite_(std::move(overwrite)) {
  check_destination();
  if (std::error_code error; !create_directory(temporary_, error)) fail_to_write(destination_, error.value());
}

OutputFolder::OutputFolder(OutputFolder&& other) noexcept
    : destination_(std::move(other.destination_)),
      temporary_(std::exchange(other.temporary_, {})),
      overwrite_(std::move(other.overwrite_)) {}

OutputFolder::~OutputFolder() {
  if (std::error_code ignored; !temporary_.empty()) remove_all(temporary_, ignored);
}

bool OutputFolder::check_destination() const {
  std::error_code error;
  const fs::file_status status = symlink_status(destination_, error);
  if (status.type() == fs::file_type::not_found) return false;
  if (error) fail_to_write(destination_, error.value());
  for (const fs::path& input : overwrite_.inputs) {
    if (!holds(destination_, input)) continue;
    fail_to_write(destination_,
                  fmt::format("it holds the input {}, which is never replaced; choose another name", input.string()));
  }
  if (is_other(status)) fail_to_write(destination_, "it is a device, pipe or socket; choose another name");
  if (is_directory(status)) require_only_zarr(destination_);
  if (!overwrite_.force) fail_to_write(destination_, EEXIST);
  return true;
}

void OutputFolder::write(const fs::path& name, std::span<const std::byte> bytes) const {
  const fs::path path = temporary_ / name;
  std::error_code error;
  create_directories(path.parent_path(), error);
  if (error) fail_to_write(destination_, error.value());
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file.get() < 0) fail_to_write(destination_, errno);
  if (const int code = write_at(file, 0, bytes)) fail_to_write(destination_, code);
  if (::close(file.release()) != 0) fail_to_write(destination_, errno);
}

void OutputFolder::commit() {
  // A folder cannot be renamed over another, so the old one steps aside, and comes back if the new one fails.
  const fs::path old = check_destination() ? temporary_beside(destination_) : fs::path();
  std::error_code error, ignored;
  if (!old.empty()) fs::rename(destination_, old, error);
  if (!error) fs::rename(temporary_, destination_, error);
  if (error && !old.empty()) fs::rename(old, destination_, ignored);
  if (error) fail_to_write(destination_, error.value());
  temporary_.clear();
  if (!old.empty()) remove_all(old, ignored);
}

}  // namespace fpmkit
