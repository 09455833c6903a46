#pragma once

#include <string>

#include "reconstruction/core/progress.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// A page that holds all it shows, and has no script. Its size and cost do not grow with the field.
std::string html_report(const ResultSource& result, bool sharpen = false, const Progress& progress = {});

}  // namespace fpmkit
