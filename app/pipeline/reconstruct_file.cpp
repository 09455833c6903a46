#include "app/pipeline/reconstruct_file.hpp"

#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/file_names.hpp"
#include "app/pipeline/preview/preview_sink.hpp"
#include "io/result_writer.hpp"

namespace fpmkit {

Report reconstruct_file(const ReconstructionJob& job, const Progress& progress) {
  // Their extensions differ and a link is replaced rather than followed, so the two are never one file.
  require_hdf5_name(job.result);
  if (job.preview) require_png_name(*job.preview);
  const Capture capture = open_input(job.input, job.processing.options, progress);
  const Overwrite overwrite{job.force, capture.files};
  std::unique_ptr<ResultSink> sink = make_result_writer(OutputFile(job.result, overwrite));
  if (job.preview)
    sink = with_preview(std::move(sink), *capture.channels[0], *job.preview, overwrite, job.sharpen_preview ? 1.5f : 0);

  const std::unique_ptr<Backend> backend = choose_backend(job.processing.options);
  return process_channel(capture, 0, job.processing, *backend, *sink, progress);
}

}  // namespace fpmkit
