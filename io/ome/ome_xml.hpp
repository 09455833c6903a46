#pragma once

#include "io/ome/planes.hpp"

namespace fpmkit {

/// Describes, in the OME schema of 2016-06, a TIFF whose directories are these planes.
std::string ome_xml(const ResultSource& result, std::span<const Plane> planes);

}  // namespace fpmkit
