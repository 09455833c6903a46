#include "io/ome/ome_zarr.hpp"

#include <blosc.h>
#include <fmt/format.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "io/ome/pyramid.hpp"
#include "io/picture/contrast.hpp"
#include "io/result/layout.hpp"

namespace fpmkit {
namespace {

using Json = nlohmann::json;

constexpr const char* codec = "lz4";
constexpr int effort = 5;

Bytes compressed(std::span<const std::byte> pixels) {
  Bytes bytes(pixels.size() + BLOSC_MAX_OVERHEAD);
  const int count = blosc_compress_ctx(effort, BLOSC_SHUFFLE, sizeof(float), pixels.size(), pixels.data(), bytes.data(),
                                       bytes.size(), codec, 0, 1);
  if (count <= 0) throw Error(fmt::format("this Blosc library cannot compress with {}; leave out --compress", codec));
  bytes.resize(count);
  return bytes;
}

Json array_metadata(std::size_t plane_count, Extent level, bool compress) {
  const Json blosc{{"id", "blosc"}, {"cname", codec}, {"clevel", effort}, {"shuffle", BLOSC_SHUFFLE}, {"blocksize", 0}};
  return {{"zarr_format", 2},
          {"shape", {plane_count, level.rows, level.columns}},
          {"chunks", {1, pyramid_tile_side, pyramid_tile_side}},
          {"dtype", std::endian::native == std::endian::little ? "<f4" : ">f4"},
          {"compressor", compress ? blosc : Json()},
          {"fill_value", 0.0},
          {"order", "C"},
          {"filters", nullptr},
          {"dimension_separator", "/"}};
}

Json multiscale(const ResultSource& result, int level_count) {
  const double pixel_um = result.reports()[0].pixel_size_m * 1e6;
  Json datasets;
  for (int level = 0; level < level_count; ++level) {
    // A reduced pixel lies at the centre of those whose mean it is.
    const double step_um = std::ldexp(pixel_um, level), shift_um = (step_um - pixel_um) / 2;
    datasets.push_back({{"path", fmt::to_string(level)},
                        {"coordinateTransformations",
                         {{{"type", "scale"}, {"scale", {1.0, step_um, step_um}}},
                          {{"type", "translation"}, {"translation", {0.0, shift_um, shift_um}}}}}});
  }
  const auto space = [](const char* name) { return Json{{"name", name}, {"type", "space"}, {"unit", "micrometer"}}; };
  return {{"version", "0.4"},
          {"name", title_of(result)},
          {"type", "mean"},
          {"axes", {{{"name", "c"}, {"type", "channel"}}, space("y"), space("x")}},
          {"datasets", datasets}};
}

/// How viewers first show it: the amplitude, with the phase a click away.
Json rendering(const ResultSource& result, std::span<const Plane> planes) {
  const bool is_colour = result.channel_count() > 1;
  const Contrast natural = is_colour ? natural_contrast(result) : Contrast{};
  Json channels;
  for (const Plane& plane : planes) {
    const bool is_amplitude = plane.quantity == Quantity::amplitude;
    const auto [low, high] =
        is_colour && is_amplitude ? natural : robust_contrast(result, plane.quantity, plane.channel);
    const float width = high > low ? high - low : 1;
    channels.push_back(
        {{"label", plane.name},
         {"active", is_amplitude},
         {"color", fmt::format("{:02X}{:02X}{:02X}", plane.tint.red, plane.tint.green, plane.tint.blue)},
         {"window", {{"start", low}, {"end", low + width}, {"min", low - width}, {"max", low + 2 * width}}}});
  }
  return {{"version", "0.4"}, {"name", title_of(result)}, {"channels", channels}, {"rdefs", {{"model", "color"}}}};
}

Json provenance(const Report& report) {
  Json settings;
  for (const OptionSpec& option : option_table()) settings[std::string(option.key)] = option.format(report.settings);
  return {{"program_version", program_version()},
          {"units", {{"amplitude", "sqrt(counts)"}, {"phase", "rad"}}},
          {"synthetic_na", report.synthetic_na},
          {"settings", settings}};
}

}  // namespace

void write_ome_zarr(OutputFolder output, const ResultSource& result, bool compress, const Progress& progress) {
  const std::vector<Plane> planes = planes_of(result);
  const std::vector<Extent> levels = pyramid_levels(result.extent());
  const auto write_json = [&](const std::string& name, const Json& value) {
    const std::string text = value.dump(2, ' ', true);
    output.write(name, std::as_bytes(std::span(text)));
  };
  write_json(".zgroup", {{"zarr_format", 2}});
  write_json(".zattrs", {{"multiscales", Json::array({multiscale(result, int(levels.size()))})},
                         {"omero", rendering(result, planes)},
                         {"fpmkit", provenance(result.reports()[main_channel(result)])}});
  for (std::size_t level = 0; level < levels.size(); ++level)
    write_json(fmt::format("{}/.zarray", level), array_metadata(planes.size(), levels[level], compress));

  // Each chunk is a file of its own, so the thread that encodes it also writes it.
  const auto write_chunk = [&](const PyramidTile& tile, std::span<const std::byte> pixels) {
    const Bytes packed = compress ? compressed(pixels) : Bytes();
    output.write(fmt::format("{}/{}/{}/{}", tile.level, tile.plane, tile.place.row, tile.place.column),
                 compress ? std::span(packed) : pixels);
    return Bytes();
  };
  write_pyramids(result, planes, output.destination(), {write_chunk}, progress);
  output.commit();
}

}  // namespace fpmkit
