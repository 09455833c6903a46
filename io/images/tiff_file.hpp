#pragma once

#include <tiffio.h>

#include <filesystem>
#include <string>

#include "io/images/page.hpp"

namespace fpmkit {

/// A TIFF that is open for one thread to read. It keeps libtiff from printing.
class TiffFile {
 public:
  explicit TiffFile(const std::filesystem::path& path);
  TiffFile(const TiffFile&) = delete;
  ~TiffFile() { TIFFClose(tiff_); }

  operator TIFF*() const { return tiff_; }
  /// A tag of the current page, or its default.
  template <class T>
  T field(std::uint32_t tag, T value = {}) const {
    TIFFGetFieldDefaulted(tiff_, tag, &value);
    return value;
  }
  /// A strip's or a tile's.
  Extent block(Extent page) const;

  void forget_failure() { failure_.clear(); }
  [[noreturn]] void fail() const;

 private:
  std::string failure_;
  TIFF* tiff_ = nullptr;
};

/// Decodes the strips or tiles that the region touches.
PixelBytes decode_tiff(const std::filesystem::path& path, const Page& page, Region region);

}  // namespace fpmkit
