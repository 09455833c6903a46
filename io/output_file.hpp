#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "io/descriptor.hpp"

namespace fpmkit {

/// What an output may replace.
struct Overwrite {
  bool force = false;                         ///< an existing file may be replaced
  std::vector<std::filesystem::path> inputs;  ///< but never one of these, under any of its names
};

inline std::filesystem::path without_last_slash(const std::filesystem::path& path) {
  return path.has_filename() ? path : path.parent_path();
}

/// An unused hidden name in the folder of `destination`.
std::filesystem::path temporary_beside(const std::filesystem::path& destination);

// Each throws an Error that names the destination; the second explains a value of errno.
[[noreturn]] void fail_to_write(const std::filesystem::path& destination, std::string_view cause);
[[noreturn]] void fail_to_write(const std::filesystem::path& destination, int code);

/// Writes all of the bytes, and returns 0 or the value of errno.
int write_at(const Descriptor& file, std::uint64_t offset, std::span<const std::byte> bytes);

/// A file that appears under its name whole or not at all: it is written under a hidden name in the same folder,
/// renamed by `commit`, and otherwise removed. Make it before a long job, so that a bad destination is told at once.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path destination, Overwrite overwrite = {});
  OutputFile(OutputFile&& other) noexcept;
  ~OutputFile();
  /// A file that will never be committed, beside an output that its errors name.
  static OutputFile scratch(const std::filesystem::path& output);

  const std::filesystem::path& destination() const { return destination_; }
  /// For libraries that open the file themselves. They must close it before `commit`.
  const std::filesystem::path& temporary_path() const { return temporary_; }

  /// Claims disk space, so that a full disk is told before the data is computed.
  void reserve(std::uint64_t offset, std::uint64_t byte_count) const;
  /// Thread-safe.
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void commit();

  /// Throws an Error that names the destination.
  [[noreturn]] void fail(std::string_view cause) const { fail_to_write(destination_, cause); }
  [[noreturn]] void fail_with_errno(int code) const { fail_to_write(destination_, code); }

 private:
  OutputFile() = default;
  void create();
  void check_destination() const;

  std::filesystem::path destination_, temporary_;
  Overwrite overwrite_;
  Descriptor descriptor_;
};

}  // namespace fpmkit
