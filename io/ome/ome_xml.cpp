#include "io/ome/ome_xml.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "io/result/layout.hpp"

namespace fpmkit {
namespace {

constexpr const char* schema = "http://www.openmicroscopy.org/Schemas/OME/2016-06";

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add(pugi::xml_node parent, const char* name, Attributes attributes = {}) {
  pugi::xml_node node = parent.append_child(name);
  for (const auto& [key, value] : attributes) node.append_attribute(key) = value.c_str();
  return node;
}

std::string number(double value) { return fmt::format("{:.15g}", value); }

void add_pixels(pugi::xml_node image, const ResultSource& result, std::span<const Plane> planes) {
  const std::string pixel_um = number(result.reports()[0].pixel_size_m * 1e6);
  const pugi::xml_node pixels = add(image, "Pixels",
                                    {{"ID", "Pixels:0"},
                                     {"DimensionOrder", "XYCZT"},
                                     {"Type", "float"},
                                     {"SizeX", number(result.extent().columns)},
                                     {"SizeY", number(result.extent().rows)},
                                     {"SizeC", fmt::to_string(planes.size())},
                                     {"SizeZ", "1"},
                                     {"SizeT", "1"},
                                     {"PhysicalSizeX", pixel_um},
                                     {"PhysicalSizeXUnit", "µm"},
                                     {"PhysicalSizeY", pixel_um},
                                     {"PhysicalSizeYUnit", "µm"}});
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const auto [red, green, blue] = planes[i].tint;
    const auto rgba = std::int32_t(std::uint32_t{red} << 24 | green << 16 | blue << 8 | 255);
    const double wavelength_nm = result.reports()[planes[i].channel].optics.wavelength_m * 1e9;
    add(pixels, "Channel",
        {{"ID", fmt::format("Channel:0:{}", i)},
         {"Name", planes[i].name},
         {"SamplesPerPixel", "1"},
         {"IlluminationType", "Transmitted"},
         {"ExcitationWavelength", number(wavelength_nm)},
         {"Color", number(rgba)}});
  }
  add(pixels, "TiffData", {{"IFD", "0"}, {"PlaneCount", fmt::to_string(planes.size())}});
}

void add_settings(pugi::xml_node ome, const Report& report) {
  const pugi::xml_node values =
      add(add(add(ome, "StructuredAnnotations"), "MapAnnotation", {{"ID", "Annotation:0"}, {"Namespace", "fpmkit"}}),
          "Value");
  const auto add_value = [&](std::string_view key, const std::string& text) {
    add(values, "M", {{"K", std::string(key)}}).text() = text.c_str();
  };
  add_value("amplitude unit", "sqrt(counts)");
  add_value("phase unit", "rad");
  add_value("synthetic NA", number(report.synthetic_na));
  for (const OptionSpec& option : option_table()) add_value(option.key, option.format(report.settings));
}

}  // namespace

std::string ome_xml(const ResultSource& result, std::span<const Plane> planes) {
  const Report& report = result.reports()[main_channel(result)];
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  const pugi::xml_node ome = add(document, "OME",
                                 {{"xmlns", schema},
                                  {"xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"},
                                  {"xsi:schemaLocation", fmt::format("{0} {0}/ome.xsd", schema)},
                                  {"Creator", fmt::format("fpmkit {}", program_version())}});
  add(add(ome, "Instrument", {{"ID", "Instrument:0"}}), "Objective",
      {{"ID", "Objective:0"},
       {"LensNA", number(report.optics.numerical_aperture)},
       {"NominalMagnification", number(report.optics.magnification)}});

  const pugi::xml_node image = add(ome, "Image", {{"ID", "Image:0"}, {"Name", title_of(result)}});
  add(image, "InstrumentRef", {{"ID", "Instrument:0"}});
  add(image, "ObjectiveSettings", {{"ID", "Objective:0"}});
  add_pixels(image, result, planes);
  add(image, "AnnotationRef", {{"ID", "Annotation:0"}});
  add_settings(ome, report);

  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace fpmkit
