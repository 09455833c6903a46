#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "app/pipeline/export_settings.hpp"
#include "io/output_file.hpp"
#include "io/output_folder.hpp"
#include "reconstruction/core/progress.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

struct ExportFormat {
  enum class Kind { hdf5, ome_tiff, ome_zarr, png, html };
  Kind kind = Kind::hdf5;
  std::string_view name;
  std::vector<std::string_view> extensions;  ///< with their dots, the usual one first
};

std::span<const ExportFormat> export_formats();
/// By the extension, in any case. Throws an Error that lists the formats.
const ExportFormat& format_of(const std::filesystem::path& destination);

/// An output of any format. Make it before a long job, so that a bad destination is told at once. It appears under its
/// name whole or not at all.
class Export {
 public:
  explicit Export(const std::filesystem::path& destination, const Overwrite& overwrite = {},
                  ExportSettings settings = {});

  const ExportFormat& format() const { return *format_; }

  // Only one of these may be called, once.
  void write(const ResultSource& result, const Progress& progress = {});
  /// Takes one channel as it is solved. Only for HDF5.
  std::unique_ptr<ResultSink> stream();

 private:
  const ExportFormat* format_;
  ExportSettings settings_;
  std::variant<std::monostate, OutputFile, OutputFolder> output_;
};

/// From a result's file to another format. Returns the result.
std::shared_ptr<const ResultSource> export_file(const std::filesystem::path& result,
                                                const std::filesystem::path& destination, bool force = false,
                                                const ExportSettings& settings = {}, const Progress& progress = {});

}  // namespace fpmkit
