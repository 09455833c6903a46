#include <algorithm>
#include <cstring>
#include <mutex>

#include "io/arrays/mat_index.hpp"
#include "io/naming_file.hpp"
#include "io/pixels/derived_frames.hpp"
#include "io/pixels/stack_layout.hpp"

namespace fpmkit {
namespace {

/// A compressed array is one stream, so it is inflated whole at the first read. MATLAB keeps it below 2 GB.
class MatFrames final : public Frames {
 public:
  MatFrames(const std::filesystem::path& path, const ArrayEntry& array, const MatValues& values)
      : name_(path),
        file_(path),
        values_(values),
        layout_(array.shape),
        info_(layout_.info(values.format.pixel_type(), values.largest_value)) {}

  const FramesInfo& info() const override { return info_; }

  void read(int frame, int plane, Region region, std::span<std::byte> pixels) const override {
    RawPlane stored = layout_.plane(values_.position, values_.format, frame, plane);
    const Rows<std::byte> rows{pixels.data(), region.columns * pixel_bytes(info_.pixel_type)};
    naming_file(name_, [&] {
      if (values_.variable.is_compressed) return read_plane(inflated(), stored, region, rows);
      stored.offset += values_.variable.offset;
      file_.read(stored, region, rows);
    });
  }

 private:
  const std::byte* inflated() const {
    const std::scoped_lock lock(inflating_);
    if (!inflated_) inflated_ = inflate_variable(file_, values_.variable, values_.variable_bytes);
    return inflated_.get();
  }

  std::string name_;
  RawFile file_;
  MatValues values_;
  StackLayout layout_;
  FramesInfo info_;
  mutable std::mutex inflating_;
  mutable std::shared_ptr<const std::byte[]> inflated_;
};

/// Only doubles have more digits than the floats that pixels become.
double to_double(PixelFormat format, std::span<std::byte> stored) {
  double value = 0;
  if (format.kind == PixelFormat::Kind::floating && format.bytes == sizeof(value)) {
    if (format.swapped) std::ranges::reverse(stored);
    std::memcpy(&value, stored.data(), sizeof(value));
    return value;
  }
  std::uint16_t count = 0;
  float number = 0;
  const bool is_count = format.pixel_type() == PixelType::uint16;
  convert_pixels(format, {1, 1}, {stored.data(), 0},
                 {is_count ? reinterpret_cast<std::byte*>(&count) : reinterpret_cast<std::byte*>(&number), 0});
  return is_count ? double(count) : double(number);
}

class MatFile final : public ArrayFile {
 public:
  explicit MatFile(const std::filesystem::path& path) : path_(path), file_(path), index_(index_mat_file(file_)) {}

  const std::vector<ArrayEntry>& arrays() const override { return index_.arrays; }

  std::vector<double> values(const ArrayEntry& array) const override {
    const MatValues& stored = values_of(array);
    MatStream stream(file_, stored.variable);
    stream.skip_to(stored.position);
    std::vector<double> values(static_cast<std::size_t>(array.count()));
    std::vector<std::byte> bytes(values.size() * stored.format.bytes);
    stream.read(bytes);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = to_double(stored.format, std::span(bytes).subspan(i * stored.format.bytes, stored.format.bytes));
    }
    return values;
  }

  SharedFrames frames(const ArrayEntry& array) const override {
    return std::make_shared<MatFrames>(path_, array, values_of(array));
  }

 private:
  const MatValues& values_of(const ArrayEntry& array) const { return index_.values.at(&array - index_.arrays.data()); }

  std::filesystem::path path_;
  RawFile file_;
  MatIndex index_;
};

}  // namespace

std::unique_ptr<ArrayFile> open_mat_file(const std::filesystem::path& path) { return std::make_unique<MatFile>(path); }

}  // namespace fpmkit
