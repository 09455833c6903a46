#include "io/ome/planes.hpp"

#include <algorithm>
#include <functional>
#include <pugixml.hpp>

#include "io/result/layout.hpp"

namespace fpmkit {

std::vector<Plane> planes_of(const ResultSource& result) {
  constexpr std::array<Rgb, 3> primaries{{{255, 0, 0}, {0, 255, 0}, {0, 0, 255}}};
  std::vector<Plane> planes;
  for (const Quantity quantity : quantities) {
    for (int channel = 0; channel < result.channel_count(); ++channel) {
      Plane& plane = planes.emplace_back(Plane{quantity, channel, name_of(quantity), {255, 255, 255}});
      if (result.channel_count() == 1) continue;
      plane.name += std::string(" ") + colour_names.at(channel);
      plane.tint = primaries.at(channel);
    }
  }
  return planes;
}

std::string title_of(const ResultSource& result) {
  const std::string name = printable(result.reports()[main_channel(result)].evidence.input_name);
  return name.empty() ? "result" : name;
}

std::string printable(const std::string& text) {
  std::wstring letters = pugi::as_wide(text);
  const auto is_in_xml = [](wchar_t c) {
    return (c >= 0x20 && c < 0xd800) || (c >= 0xe000 && c < 0xfffe) || (c >= 0x10000 && c < 0x110000);
  };
  std::ranges::replace_if(letters, std::not_fn(is_in_xml), L' ');
  return pugi::as_utf8(letters);
}

}  // namespace fpmkit
