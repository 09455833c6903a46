#pragma once

#include "io/pixels/raw_file.hpp"
#include "io/recording.hpp"

namespace fpmkit {

/// Whether it starts as a TIFF, PNG or BMP does.
bool is_image(const RawFile& file);

/// Every page of these files, in turn. No file stays open. Up to `cache_bytes` of compressed frames are kept decoded.
Recording open_image_series(const std::vector<std::filesystem::path>& files, std::size_t cache_bytes);

}  // namespace fpmkit
