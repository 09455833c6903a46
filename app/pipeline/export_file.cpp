#include "app/pipeline/export_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "io/picture/colour_map.hpp"
#include "io/result_reader.hpp"
#include "io/result_writer.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {

using Kind = ExportFormat::Kind;

std::span<const ExportFormat> export_formats() {
  static const std::vector<ExportFormat> formats{{Kind::hdf5, "HDF5", {".h5", ".hdf5"}}};
  return formats;
}

const ExportFormat& format_of(const std::filesystem::path& destination) {
  // A shell completes a folder's name with a slash.
  const std::string extension = lower_case(without_last_slash(destination).extension().string());
  std::vector<std::string> known;
  for (const ExportFormat& format : export_formats()) {
    if (std::ranges::count(format.extensions, extension) > 0) return format;
    known.push_back(fmt::format("{} ({})", fmt::join(format.extensions, " or "), format.name));
  }
  throw Error(fmt::format("cannot write \"{}\": the extension chooses the format, so its name must end in {}",
                          destination.string(), fmt::join(known, ", ")));
}

Export::Export(const std::filesystem::path& destination, const Overwrite& overwrite, ExportSettings settings)
    : format_(&format_of(destination)), settings_(std::move(settings)) {
  colour_map(settings_.colour_map);
  if (format_->kind == Kind::ome_zarr) {
    output_.emplace<OutputFolder>(destination, overwrite);
  } else {
    output_.emplace<OutputFile>(destination, overwrite);
  }
}

void Export::write(const ResultSource& result, const Progress& progress) {
  write_result(std::get<OutputFile>(std::move(output_)), result, settings_.fingerprint, progress);
}

std::unique_ptr<ResultSink> Export::stream() {
  if (format_->kind != Kind::hdf5) throw std::logic_error("only HDF5 is written as it is solved");
  return make_result_writer(std::get<OutputFile>(std::move(output_)), settings_.fingerprint);
}

std::shared_ptr<const ResultSource> export_file(const std::filesystem::path& result,
                                                const std::filesystem::path& destination, bool force,
                                                const ExportSettings& settings, const Progress& progress) {
  std::shared_ptr<const ResultSource> source = open_result(result);
  Export(destination, {force, {result}}, settings).write(*source, progress);
  return source;
}

}  // namespace fpmkit
