#pragma once

#include "app/pipeline/export_settings.hpp"
#include "io/png_writer.hpp"

namespace fpmkit {

/// The amplitude or the phase, pixel for pixel. The result must outlive the drawing.
Drawing draw_full_picture(const ResultSource& result, const ExportSettings& settings);

}  // namespace fpmkit
