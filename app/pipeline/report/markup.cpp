#include "app/pipeline/report/markup.hpp"

#include <fmt/format.h>

#include "io/ome/planes.hpp"

namespace fpmkit::html {

std::string escaped(const std::string& text) {
  std::string markup;
  for (const char letter : printable(text)) {
    const bool is_special = std::string_view("&<>\"'").contains(letter);
    markup += is_special ? fmt::format("&#{};", int(letter)) : std::string(1, letter);
  }
  return markup;
}

std::string data_url(const Image<Rgb>& picture) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string bytes = encode_png(picture);
  std::string url = "data:image/png;base64,";
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    unsigned bits = 0;
    for (std::size_t i = 0; i < count; ++i) bits |= unsigned{std::uint8_t(bytes[first + i])} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) url += i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return url;
}

std::string hex(Rgb colour) { return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue); }

std::string colour_key(const ColourMap& map, const std::string& low, const std::string& high) {
  Image<Rgb> ramp({1, int(map.colours.size())});
  std::ranges::copy(map.colours, ramp.pixels.begin());
  return fmt::format(R"(<span class="key">{}<img alt="to" src="{}">{}</span>)", low, data_url(ramp), high);
}

std::string figure(const std::string& content, const std::string& caption) {
  return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", content, caption);
}

}  // namespace fpmkit::html
