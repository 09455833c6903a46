#include "app/pipeline/reconstruct_file.hpp"

#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/file_names.hpp"
#include "app/pipeline/preview/comparison.hpp"
#include "io/result_reader.hpp"
#include "io/result_scratch.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

constexpr double solving_share = 0.93;

void check_names(const ReconstructionJob& job) {
  format_of(job.result);
  if (!job.preview) return;
  require_png_name(*job.preview);
  // An output that is a link is replaced rather than followed, so only its folder is resolved.
  const auto place = [](const fs::path& path) {
    std::error_code ignored;
    return weakly_canonical(absolute(path, ignored).parent_path(), ignored) / path.filename();
  };
  if (place(job.result) == place(*job.preview))
    fail_to_write(job.result, "it is named as both the result and the preview; choose another name for one");
}

}  // namespace

ReconstructionSummary reconstruct_file(const ReconstructionJob& job, const Progress& progress) {
  check_names(job);
  const Capture capture = open_input(job.input, job.processing.options, progress.part(0, 0));
  return reconstruct_file(capture, job, *choose_backend(job.processing.options), progress);
}

ReconstructionSummary reconstruct_file(const Capture& capture, const ReconstructionJob& job, Backend& backend,
                                       const Progress& progress) {
  check_names(job);
  const Overwrite overwrite{job.force, capture.files};
  Export output(job.result, overwrite, job.output);
  std::optional<OutputFile> preview;
  if (job.preview) preview.emplace(*job.preview, overwrite);

  ReconstructionSummary summary{.notes = capture.notes};
  std::shared_ptr<const ResultSource> result;
  if (output.format().kind == ExportFormat::Kind::hdf5 && capture.channels.size() == 1) {
    summary.reports.push_back(process_channel(capture, 0, job.processing, backend, *output.stream(), progress));
    if (preview) result = open_result(job.result);
  } else {
    const auto make_store = [&] { return make_scratch_store(job.result); };
    result = process_capture(capture, job.processing, backend, make_store, progress.part(0, solving_share));
    output.write(*result, progress.part(solving_share, 1));
    summary.reports.assign(result->reports().begin(), result->reports().end());
  }
  if (preview) write_png(std::move(*preview), draw_comparison(*result, job.output.sharpen));
  return summary;
}

}  // namespace fpmkit
