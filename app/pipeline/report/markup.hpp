#pragma once

#include <string>

#include "io/picture/colour_map.hpp"

// Pieces of HTML and SVG.

namespace fpmkit::html {

/// Any text, made safe in an element or in a quoted attribute.
std::string escaped(const std::string& text);

/// The picture as a PNG within the page.
std::string data_url(const Image<Rgb>& picture);

std::string hex(Rgb colour);

/// A colour map between the values at its ends.
std::string colour_key(const ColourMap& map, const std::string& low, const std::string& high);

/// Both are markup.
std::string figure(const std::string& content, const std::string& caption);

}  // namespace fpmkit::html
