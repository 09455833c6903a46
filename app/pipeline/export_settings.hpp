#pragma once

#include <string>

#include "reconstruction/core/result.hpp"

namespace fpmkit {

struct ExportSettings {
  Quantity shown = Quantity::amplitude;  ///< by a PNG
  std::string colour_map = "grey";       ///< of a PNG, unless it shows a colour result's amplitude
  bool sharpen = false;                  ///< a PNG and a report's pictures; stored values are never changed
  bool scale_bar = true;                 ///< on a PNG
  bool compress = false;                 ///< OME-TIFF and OME-Zarr, without loss
  std::string fingerprint;               ///< stored in HDF5, for `read_fingerprint`
};

}  // namespace fpmkit
