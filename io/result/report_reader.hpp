#pragma once

#include "io/result/stored_group.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

/// One channel's report. Its lists agree in length, and its sizes are finite and positive.
Report read_report(const StoredGroup& group, Extent extent);

}  // namespace fpmkit
