#include "app/pipeline/inspect_file.hpp"

#include <fmt/format.h>

#include "app/pipeline/choose_backend.hpp"
#include "calibration/calibrated_stack.hpp"

namespace fpmkit {

Diagnosis inspect_file(const Input& input, const Options& options, const Progress& progress) {
  Capture capture = open_input(input, options, progress);
  const DeviceInfo device = choose_backend(options)->info();
  const std::size_t count = capture.channels.size();
  std::vector<Diagnosis> colours(count);
  for (std::size_t i = 0; i < count; ++i) {
    const CalibratedStack stack(*capture.channels[i], capture.profile.value_or(Profile{}));
    colours[i] =
        diagnose(stack, options, device, progress.part(double(i) / double(count), double(i + 1) / double(count)));
  }
  std::size_t worst = count / 2;
  for (std::size_t i = 0; i < count; ++i) worst = colours[i].verdict() > colours[worst].verdict() ? i : worst;
  if (count > 1) {
    capture.notes.push_back(
        fmt::format("of three colours, this describes the one at {:.4g} nm, and neither of the others is worse",
                    1e9 * colours[worst].stack.microscope.optics.wavelength_m));
  }
  Diagnosis diagnosis = std::move(colours[worst]);
  for (auto place = diagnosis.findings.begin(); const std::string& note : capture.notes) {
    place = diagnosis.findings.insert(place, {.topic = "input", .severity = Severity::note, .message = note}) + 1;
  }
  return diagnosis;
}

}  // namespace fpmkit
