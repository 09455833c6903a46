#include "calibration/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "calibration/diagnosis/frame_findings.hpp"
#include "calibration/diagnosis/geometry_findings.hpp"
#include "reconstruction/plan/partition.hpp"

namespace fpmkit {
namespace {

std::string as_sentence(std::string_view clause) {
  std::string sentence(clause);
  sentence[0] = char(std::toupper(static_cast<unsigned char>(sentence[0])));
  return sentence + ".";
}

/// An Error reads "cause; remedy".
Finding refusal(std::string topic, const Error& error) {
  const std::string_view text = error.what();
  const std::size_t split = text.find("; ");
  return {std::move(topic), Severity::fatal, as_sentence(text.substr(0, split)),
          split == std::string_view::npos ? "Change the options." : as_sentence(text.substr(split + 2))};
}

Finding judge_memory(Diagnosis& diagnosis, const Plan& plan) try {
  const DeviceInfo& device = diagnosis.device;
  const Diagnosis::Work work{plan.output_extent(), plan.output_pixel_m(), plan.upsample, plan.grid.count(),
                             partition(plan, device).peak_bytes};
  diagnosis.work = work;
  return {"memory", Severity::ok,
          fmt::format("A result of {} x {} pixels takes {:.2g} GB to solve, and {} has {:.1f} GB.", work.output.rows,
                      work.output.columns, 1e-9 * work.peak_bytes, device.name, 1e-9 * device.free_bytes)};
} catch (const Error& error) {
  return refusal("memory", error);
}

std::optional<Plan> try_plan(Diagnosis& diagnosis, const Options& options) try {
  if (diagnosis.stack.microscope.optics.numerical_aperture <= 0) {
    diagnosis.findings.push_back({"settings", Severity::warning,
                                  "The stack does not state the objective's NA, so calibration has to find it.",
                                  "Give it with --na to have the geometry checked."});
    return std::nullopt;
  }
  return make_plan(diagnosis.stack, options, diagnosis.device.largest_tile);
} catch (const Error& error) {
  diagnosis.findings.push_back(refusal("settings", error));
  return std::nullopt;
}

Diagnosis::Aperture analyse_aperture(const Microscope& microscope, Region region,
                                     std::span<const FrameStatistics> frames) {
  const Point centre_m = microscope.place_m({region.row + region.rows / 2.0, region.column + region.columns / 2.0});
  std::vector<Point> directions(std::from_range, microscope.leds | std::views::transform([&](const Led& led) {
                                                   return led.direction(centre_m);
                                                 }));
  const double na = microscope.optics.numerical_aperture;
  return {analyse_sampling(microscope), analyse_coverage(directions, na), compare_lighting(frames, directions, na)};
}

}  // namespace

Severity Diagnosis::verdict() const { return std::ranges::max(findings, {}, &Finding::severity).severity; }

Diagnosis diagnose(const FrameSource& source, const Options& options, const DeviceInfo& device,
                   const Progress& progress) {
  Diagnosis diagnosis{.stack = source.info(), .device = device};
  const Microscope& microscope = diagnosis.stack.microscope;
  Optics& optics = diagnosis.stack.microscope.optics;
  optics.numerical_aperture = options.numerical_aperture.value_or(optics.numerical_aperture);
  const std::optional<Plan> plan = try_plan(diagnosis, options);
  const Region region = plan ? plan->region : whole(microscope.frame);
  const std::vector<FrameStatistics> frames = measure_frames(source, region, progress);

  std::vector<Finding>& findings = diagnosis.findings;
  if (optics.numerical_aperture > 0) {
    const auto& [sampling, coverage, lighting] =
        diagnosis.aperture.emplace(analyse_aperture(microscope, region, frames));
    findings.push_back(judge_sampling(sampling));
    findings.push_back(judge_overlap(coverage));
    findings.push_back(judge_bright_field(coverage, diagnosis.stack.frame_count()));
    findings.push_back(judge_resolution(optics, sampling, options));
    findings.push_back(judge_lighting(lighting));
  }
  diagnosis.health = assess_frames(frames, region.extent());
  findings.push_back(judge_saturation(diagnosis.health));
  findings.push_back(judge_non_finite(diagnosis.health, region.extent()));
  findings.push_back(judge_blank_frames(diagnosis.health));
  if (plan) findings.push_back(judge_memory(diagnosis, *plan));
  return diagnosis;
}

}  // namespace fpmkit
