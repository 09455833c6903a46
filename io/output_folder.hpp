#pragma once

#include "io/output_file.hpp"

namespace fpmkit {

/// A Zarr store that appears under its name whole or not at all, as an OutputFile does. Even by force it replaces no
/// folder but another store, and none that holds an input.
class OutputFolder {
 public:
  explicit OutputFolder(const std::filesystem::path& destination, Overwrite overwrite = {});
  OutputFolder(OutputFolder&& other) noexcept;
  ~OutputFolder();

  const std::filesystem::path& destination() const { return destination_; }
  /// Adds a file, and the folders on the way to it. Thread-safe.
  void write(const std::filesystem::path& name, std::span<const std::byte> bytes) const;
  void commit();

 private:
  /// True if there is something to replace.
  bool check_destination() const;

  std::filesystem::path destination_, temporary_;
  Overwrite overwrite_;
};

}  // namespace fpmkit
