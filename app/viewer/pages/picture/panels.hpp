#pragma once

#include "app/viewer/pages/page.hpp"
#include "app/viewer/pages/picture/stage.hpp"

namespace fpmkit::viewer {

/// The solver's options, the focus slider and the convergence plot.
QWidget* make_settings_panel(Commands& commands);

/// A panel, and what brings it up to date with the stage.
struct StagePanel {
  QWidget* widget = nullptr;
  std::function<void()> refresh;
};

/// Contrast, colours, the comparison, and what to do with the result.
StagePanel make_display_panel(Commands& commands, Stage& stage);

/// The side of a region that is chosen by a click or by the focus slider, in camera pixels.
inline constexpr int quick_region_side = 128;

}  // namespace fpmkit::viewer
