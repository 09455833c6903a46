#pragma once

#include <functional>
#include <map>

#include "io/images/page.hpp"
#include "io/recording.hpp"

namespace fpmkit {

/// Whether it starts as a TIFF, PNG or BMP does.
bool is_image(const RawFile& file);

/// Files that were read as they arrived, and need not be read again.
struct ReadImages : std::map<std::filesystem::path, std::vector<Page>> {};

/// Decodes each compressed page for whose bytes `fits` says that there is room. Throws if the file is not whole.
std::vector<Page> read_image_ahead(const std::filesystem::path& file, const std::function<bool(std::size_t)>& fits);

/// Every page of these files, in turn. No file stays open. Up to `cache_bytes` of compressed frames are kept decoded.
Recording open_image_series(const std::vector<std::filesystem::path>& files, std::size_t cache_bytes,
                            const ReadImages* read_ahead = nullptr);

}  // namespace fpmkit
