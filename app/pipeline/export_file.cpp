#include "app/pipeline/export_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "app/pipeline/preview/full_picture.hpp"
#include "app/pipeline/report/html_report.hpp"
#include "io/ome/ome_tiff.hpp"
#include "io/ome/ome_zarr.hpp"
#include "io/picture/colour_map.hpp"
#include "io/result_reader.hpp"
#include "io/result_writer.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {

using Kind = ExportFormat::Kind;

std::span<const ExportFormat> export_formats() {
  static const std::vector<ExportFormat> formats{
      {Kind::hdf5, "HDF5", {".h5", ".hdf5"}},
      {Kind::ome_tiff, "OME-TIFF", {".ome.tif", ".ome.tiff", ".tif", ".tiff"}},
      {Kind::ome_zarr, "OME-Zarr", {".ome.zarr", ".zarr"}},
      {Kind::png, "PNG picture", {".png"}},
      {Kind::html, "HTML report", {".html", ".htm"}}};
  return formats;
}

const ExportFormat& format_of(const std::filesystem::path& destination) {
  // A shell completes a folder's name with a slash.
  const std::string extension = lower_case(without_last_slash(destination).extension().string());
  std::vector<std::string> known;
  for (const ExportFormat& format : export_formats()) {
    if (std::ranges::contains(format.extensions, extension)) return format;
    known.push_back(fmt::format("{} ({})", format.extensions[0], format.name));
  }
  throw Error(fmt::format("cannot write \"{}\": the extension chooses the format, so its name must end in one of {}",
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
  const auto file = [&] { return std::get<OutputFile>(std::move(output_)); };
  switch (format_->kind) {
    case Kind::hdf5:
      return write_result(file(), result, settings_.fingerprint, progress);
    case Kind::ome_tiff:
      return write_ome_tiff(file(), result, settings_.compress, progress);
    case Kind::ome_zarr:
      return write_ome_zarr(std::get<OutputFolder>(std::move(output_)), result, settings_.compress, progress);
    case Kind::png:
      return write_png(file(), draw_full_picture(result, settings_), progress);
    case Kind::html:
      OutputFile output = file();
      const std::string page = html_report(result, settings_.sharpen, progress);
      output.write(0, std::as_bytes(std::span(page)));
      return output.commit();
  }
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
