#include <nlohmann/json.hpp>

#include "app/pipeline/diagnosis_report.hpp"

namespace fpmkit {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const StackInfo& stack) {
  const Optics& optics = stack.microscope.optics;
  return {{"frames", stack.frame_count()},
          {"rows", stack.microscope.frame.rows},
          {"columns", stack.microscope.frame.columns},
          {"wavelength_m", optics.wavelength_m},
          {"numerical_aperture", optics.numerical_aperture > 0 ? Json(optics.numerical_aperture) : Json()},
          {"magnification", optics.magnification},
          {"camera_pixel_m", optics.camera_pixel_m}};
}

Json describe(const Diagnosis::Aperture& aperture, const Optics& optics) {
  const auto& [sampling, coverage, lighting] = aperture;
  return {{"samples_per_period", sampling.samples_per_period},
          {"binning", sampling.binning},
          {"synthetic_na", sampling.axial_na},
          {"widest_synthetic_na", sampling.synthetic_na},
          {"finest_period_m", optics.wavelength_m / sampling.axial_na},
          {"overlap", coverage.overlap},
          {"least_overlap", coverage.least_overlap},
          {"bright_field_count", coverage.bright_field_count},
          {"unexpectedly_dark_frames", lighting.unexpectedly_dark},
          {"unexpectedly_bright_frames", lighting.unexpectedly_bright}};
}

Json describe(const FrameHealth& health) {
  return {{"saturated", health.saturated_pixels},
          {"most_saturated_share", health.most_saturated_share},
          {"non_finite", health.non_finite_pixels},
          {"blank_frames", health.blank_frames}};
}

Json describe(const Diagnosis::Work& work) {
  return {{"rows", work.output.rows},  {"columns", work.output.columns}, {"pixel_size_m", work.pixel_size_m},
          {"upsample", work.upsample}, {"tiles", work.tile_count},       {"peak_bytes", work.peak_bytes}};
}

Json describe(const Finding& finding) {
  return {{"topic", finding.topic},
          {"severity", severity_name(finding.severity)},
          {"message", finding.message},
          {"remedy", finding.remedy.empty() ? Json() : Json(finding.remedy)}};
}

}  // namespace

std::string diagnosis_json(const std::filesystem::path& input, const Diagnosis& diagnosis) {
  Json findings = Json::array();
  for (const Finding& finding : diagnosis.findings) findings.push_back(describe(finding));
  const Json report{
      {"input", input.string()},
      {"can_work", diagnosis.can_work()},
      {"verdict", severity_name(diagnosis.verdict())},
      {"stack", describe(diagnosis.stack)},
      {"geometry", diagnosis.aperture ? describe(*diagnosis.aperture, diagnosis.stack.microscope.optics) : Json()},
      {"pixels", describe(diagnosis.health)},
      {"device", {{"name", diagnosis.device.name}, {"free_bytes", diagnosis.device.free_bytes}}},
      {"solve", diagnosis.work ? describe(*diagnosis.work) : Json()},
      {"findings", findings}};
  // A file's name need not be UTF-8, but JSON must be.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace fpmkit
