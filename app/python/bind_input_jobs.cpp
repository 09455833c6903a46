#include "app/pipeline/calibrate_file.hpp"
#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/diagnosis_report.hpp"
#include "app/pipeline/file_names.hpp"
#include "app/pipeline/inspect_file.hpp"
#include "app/pipeline/process_capture.hpp"
#include "app/python/array_frames.hpp"
#include "app/python/array_result.hpp"
#include "app/python/bindings.hpp"
#include "app/python/conversions.hpp"
#include "app/python/job.hpp"

namespace fpmkit::python {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// From NumPy's array interface, which unlike DLPack allows any byte order and stride.
ArrayLayout layout_of(nb::handle array) {
  const nb::object type = array.attr("dtype");
  const auto code = nb::cast<std::string>(type.attr("kind"));
  using enum PixelFormat::Kind;
  const PixelFormat format{code == "f"   ? floating
                           : code == "i" ? signed_integer
                                         : unsigned_integer,
                           nb::cast<std::size_t>(type.attr("itemsize")), !nb::cast<bool>(type.attr("isnative"))};
  if (code != "u" && code != "i" && (code != "f" || (format.bytes != 4 && format.bytes != 8))) {
    throw Error(
        fmt::format("the array holds {}; give intensities as integers, float32 or float64", nb::str(type).c_str()));
  }
  const nb::object address = array.attr("__array_interface__")["data"][0];
  return {static_cast<const std::byte*>(PyLong_AsVoidPtr(address.ptr())), format,
          nb::cast<std::vector<std::size_t>>(array.attr("shape")),
          nb::cast<std::vector<std::ptrdiff_t>>(array.attr("strides"))};
}

/// An input and what was said about it.
struct Request {
  Request(Paths paths, const nb::tuple& frames, std::optional<std::filesystem::path> profile, const nb::dict& typed)
      : arrays(frames), input{.paths = std::move(paths), .profile = std::move(profile)} {
    for (const nb::handle array : arrays) input.arrays.push_back(std::make_shared<ArrayFrames>(layout_of(array)));
    apply_statements(to_statements(typed), input_keywords(input, options));
  }

  nb::tuple arrays;  ///< keeps their memory alive
  Input input;
  Options options;
};

nb::tuple reconstruct(const Request& request, bool measure_resolution, const Callback& callback) {
  std::shared_ptr<const ArrayResult> result;
  Capture capture;
  run_job(callback, [&](const Progress& progress) {
    capture = open_input(request.input, request.options, progress);
    const auto make_store = [] { return std::make_shared<ArrayResult>(); };
    result = ArrayResult::from(process_capture(capture, {request.options, measure_resolution},
                                               *choose_backend(request.options), make_store, progress));
  });
  nb::list inputs;  // as text, since pathlib is slow to import
  for (const std::filesystem::path& file : capture.files) inputs.append(to_text(absolute(file)));
  return nb::make_tuple(result, to_texts(capture.notes), nb::tuple(inputs));
}

/// By the fields of the package's Pose.
nb::dict describe(const Pose& pose) {
  nb::dict fields;
  fields["shift"] = nb::make_tuple(pose.shift_m.row, pose.shift_m.column);
  fields["rotation"] = pose.rotation_rad;
  fields["height_change"] = pose.height_change;
  fields["tilt"] = nb::make_tuple(pose.tilt_rad.row, pose.tilt_rad.column);
  fields["field_curvature"] = pose.field_curvature_per_m;
  fields["na"] = pose.numerical_aperture;
  return fields;
}

nb::tuple calibrate(const Request& request, const std::filesystem::path& profile, const Callback& callback) {
  Calibration found;
  run_job(callback, [&](const Progress& progress) {
    found = calibrate_file({.input = request.input, .profile = profile, .options = request.options}, progress);
  });
  return nb::make_tuple(describe(found.profile.pose), describe(found.uncertainty), to_texts(found.notes));
}

void save_profile(const std::string& text, const std::filesystem::path& path, bool force) {
  require_toml_name(path);
  OutputFile output(path, {force});
  output.write(0, std::as_bytes(std::span(text)));
  output.commit();
}

std::string inspect(const Request& request, const Callback& callback) {
  Diagnosis diagnosis;
  run_job(callback,
          [&](const Progress& progress) { diagnosis = inspect_file(request.input, request.options, progress); });
  return diagnosis_json(request.input.paths.empty() ? "frames" : request.input.paths[0], diagnosis);
}

}  // namespace

void bind_input_jobs(nb::module_& module) {
  nb::class_<Request>(module, "Request")
      .def(nb::init<Paths, const nb::tuple&, std::optional<std::filesystem::path>, const nb::dict&>())
      .def("reconstruct", reconstruct)
      .def("calibrate", calibrate)
      .def("inspect", inspect);
  module.def("save_profile", save_profile);
}

}  // namespace fpmkit::python
