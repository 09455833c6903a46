#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "app/pipeline/diagnosis_report.hpp"

namespace fpmkit {
namespace {

constexpr std::size_t line_width = 100, severity_width = 9, topic_width = 14;

/// The text in a column to the right of a heading.
std::string paragraph(const std::string& heading, const std::string& text) {
  const std::size_t indent = severity_width + topic_width - 1;
  std::string lines, line = fmt::format("{:{}}", heading, indent);
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() + 1 + word.size() > line_width) lines += std::exchange(line, std::string(indent, ' ')) + "\n";
    line += " " + word;
  }
  return lines + line + "\n";
}

std::string describe_stack(const std::filesystem::path& input, const StackInfo& stack) {
  const Optics& optics = stack.microscope.optics;
  const std::string na =
      optics.numerical_aperture > 0 ? fmt::format("{:.3g}", optics.numerical_aperture) : "not stated";
  return fmt::format(
      "{}: {} frames of {} x {} pixels\n{:.4g} nm, NA {}, {:.3g}x, pixels of {:.3g} µm at the specimen\n",
      input.string(), stack.frame_count(), stack.microscope.frame.rows, stack.microscope.frame.columns,
      optics.wavelength_m * 1e9, na, optics.magnification, optics.pixel_m() * 1e6);
}

std::string_view verdict_sentence(Severity verdict) {
  if (verdict == Severity::fatal) return "This stack cannot work as it is.";
  return verdict == Severity::warning ? "This stack can work, but the picture may suffer." : "This stack can work.";
}

}  // namespace

std::string diagnosis_text(const std::filesystem::path& input, const Diagnosis& diagnosis) {
  std::string text = describe_stack(input, diagnosis.stack) + "\n";
  for (const Finding& finding : diagnosis.findings) {
    const std::string heading = fmt::format("{:{}}{}", severity_name(finding.severity), severity_width, finding.topic);
    text += paragraph(heading, finding.message);
    if (!finding.remedy.empty()) text += paragraph("", "Remedy: " + finding.remedy);
  }
  return fmt::format("{}\n{}\n", text, verdict_sentence(diagnosis.verdict()));
}

}  // namespace fpmkit
