#include "app/pipeline/preview/lettering.hpp"

#include <algorithm>
#include <array>

namespace fpmkit {
namespace {

/// In UTF-8 "µ" is the byte at the end of these, after one that is passed over.
constexpr std::string_view letters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ,.nm\xb5";
/// Seven rows of five dots: a byte for each row from the top, and its highest bit on the left.
constexpr std::array<std::uint64_t, letters.size()> glyphs{
    0x0e11131519110e, 0x040c040404040e, 0x0e11010204081f, 0x1e01010e01011e, 0x02060a121f0202, 0x1f101e0101110e,
    0x0e10101e11110e, 0x1f010204040404, 0x0e11110e11110e, 0x0e11110f01010e, 0x0e11111f111111, 0x1e11111e11111e,
    0x0e11101010110e, 0x1e11111111111e, 0x1f10101e10101f, 0x1f10101e101010, 0x0e11101711110e, 0x1111111f111111,
    0x0e04040404040e, 0x0101010101110e, 0x11121418141211, 0x1010101010101f, 0x111b1515111111, 0x11191915131311,
    0x0e11111111110e, 0x1e11111e101010, 0x0e11111115120d, 0x1e11111e141211, 0x0f10100e01011e, 0x1f040404040404,
    0x1111111111110e, 0x111111110a0a04, 0x11111115151b11, 0x11110a040a1111, 0x11110a04040404, 0x1f01020408101f,
    0x00000000040408, 0x00000000000004, 0x00001619111111, 0x00001a15151515, 0x00001212121d10};
constexpr char lead_byte = '\xc2';
constexpr Extent glyph_dots{7, 5};
constexpr int advance_dots = 6;

}  // namespace

Extent text_extent(std::string_view text, int dot_px) {
  const int count = int(std::ssize(text) - std::ranges::count(text, lead_byte));
  return {glyph_dots.rows * dot_px, count * advance_dots * dot_px};
}

void fill(Image<Rgb>& picture, Region region, Rgb ink) {
  for (int row = std::max(region.row, 0); row < std::min(region.end_row(), picture.extent.rows); ++row) {
    for (int column = std::max(region.column, 0); column < std::min(region.end_column(), picture.extent.columns);
         ++column)
      picture(row, column) = ink;
  }
}

void draw_text(Image<Rgb>& picture, Index corner, std::string_view text, Rgb ink, int dot_px) {
  for (const char letter : text) {
    if (letter == lead_byte) continue;
    const std::size_t found = letters.find(letter);
    const std::uint64_t glyph = found == std::string_view::npos ? 0 : glyphs[found];
    for (int row = 0; row < glyph_dots.rows; ++row) {
      for (int column = 0; column < glyph_dots.columns; ++column) {
        if ((glyph >> (8 * (6 - row) + 4 - column) & 1) != 0)
          fill(picture, {corner.row + row * dot_px, corner.column + column * dot_px, dot_px, dot_px}, ink);
      }
    }
    corner.column += advance_dots * dot_px;
  }
}

}  // namespace fpmkit
