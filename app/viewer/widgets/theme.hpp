#pragma once

#include <QColor>
#include <QPixmap>

namespace fpmkit::viewer {

enum class Theme { system, light, dark };

/// Sets the whole application's style, palette and style sheet.
void apply_theme(Theme theme);

/// Colours that read on both palettes, and that colour-blind users can tell apart.
namespace ink {
inline constexpr QColor accent(0x2f, 0x7f, 0xe0), mark(0xf0, 0x8c, 0x1e), good(0x1f, 0xa3, 0x7a), bad(0xe0, 0x4b, 0x4b);
inline constexpr QColor backdrop(0x14, 0x16, 0x19);  ///< behind pictures
}  // namespace ink

/// As packaging/fpmkit-view.svg, which Qt reads only with a further module.
QPixmap logo(int side);

}  // namespace fpmkit::viewer
