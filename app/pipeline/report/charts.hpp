#pragma once

#include <string>

#include "reconstruction/core/result.hpp"

// Each gives a figure, or nothing if the report lacks what it shows.

namespace fpmkit::html {

/// The LEDs' directions as stated and as found, coloured by their frames' residuals.
std::string led_figure(const Report& report);
std::string convergence_figure(const Report& report);

/// The phase of the middle tile's pupil.
std::string pupil_figure(const Report& report);

}  // namespace fpmkit::html
