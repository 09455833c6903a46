#pragma once

#include "io/hdf5/writer.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// Everything in a result file but its pixels.
void write_reports(hdf5::Writer& file, std::span<const Report> reports, const std::string& fingerprint);

}  // namespace fpmkit
