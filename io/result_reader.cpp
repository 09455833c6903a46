#include "io/result_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/result/layout.hpp"
#include "io/result/report_reader.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

using hdf5::check;
using hdf5::damaged;
using hdf5::Handle;

constexpr hsize_t max_result_side = 1 << 20;

template <class Work>
auto naming(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const Error& failure) {
    throw Error(fmt::format("cannot read {}: {}", path.string(), failure.what()));
  }
}

/// The amplitude or the phase of every channel.
class StoredPixels {
 public:
  explicit StoredPixels(hdf5::Dataset dataset) : dataset_(std::move(dataset)) {
    const hdf5::Shape& shape = dataset_.shape;
    const bool is_picture = shape.size() == 2 || (shape.size() == 3 && shape[0] == colour_names.size());
    if (!is_picture || std::ranges::min(shape) == 0 || std::ranges::max(shape) > max_result_side) {
      throw Error(
          fmt::format("`{}` has shape {}; a result has (rows, columns) or (3, rows, columns), of 1 to {} a side",
                      dataset_.name, hdf5::describe(shape), max_result_side));
    }
    const hdf5::Lock lock;
    const Handle type(H5Dget_type(dataset_.handle), damaged);
    if (H5Tget_class(type) != H5T_FLOAT) throw Error(fmt::format("`{}` must hold floats", dataset_.name));
    if (H5Tequal(type, H5T_NATIVE_FLOAT) > 0 && H5Dget_storage_size(dataset_.handle) > 0)
      offset_ = H5Dget_offset(dataset_.handle);
  }

  const hdf5::Shape& shape() const { return dataset_.shape; }
  Extent extent() const { return {int(shape()[shape().size() - 2]), int(shape().back())}; }

  void read(const RawFile& file, int channel, Region region, std::span<float> pixels) const {
    if (offset_ != HADDR_UNDEF) {
      read_floats(file, offset_ + channel * extent().area() * sizeof(float), extent(), region, pixels);
      return;
    }
    // Another program has compressed it, or changed its type.
    require_within(extent(), region, pixels);
    const std::array start{hsize_t(channel), hsize_t(region.row), hsize_t(region.column)};
    const std::array count{hsize_t{1}, hsize_t(region.rows), hsize_t(region.columns)};
    const std::size_t axis = 3 - shape().size();
    const hdf5::Lock lock;
    const Handle stored(H5Dget_space(dataset_.handle)), held(H5Screate_simple(int(3 - axis), &count[axis], nullptr));
    check(H5Sselect_hyperslab(stored, H5S_SELECT_SET, &start[axis], nullptr, &count[axis], nullptr));
    check(H5Dread(dataset_.handle, H5T_NATIVE_FLOAT, held, stored, H5P_DEFAULT, pixels.data()), damaged);
  }

 private:
  hdf5::Dataset dataset_;
  haddr_t offset_ = HADDR_UNDEF;  ///< of contiguous native floats
};

StoredGroup open_root(const std::filesystem::path& path) {
  StoredGroup root(path);
  if (root.text("format") != result_format)
    throw Error("it is not an fpmkit result; if it is a stack, run `fpmkit reconstruct` on it first");
  if (const int version = root.integer("format_version"); version > result_format_version)
    throw Error(fmt::format("it has format version {}; open it with a newer fpmkit", version));
  return root;
}

class ResultFile final : public ResultSource {
 public:
  explicit ResultFile(const std::filesystem::path& path) : path_(path), file_(path) {
    const StoredGroup root = open_root(path);
    for (const Quantity quantity : quantities) pixels_.emplace_back(root.dataset(name_of(quantity)));
    if (pixels_[0].shape() != pixels_[1].shape())
      throw Error("`amplitude` and `phase` differ in shape; reconstruct the stack again");

    const Extent size = pixels_[0].extent();
    if (pixels_[0].shape().size() == 2) {
      reports_.push_back(read_report(root, size));
      return;
    }
    for (const char* colour : colour_names) reports_.push_back(read_report(root.group("channels").group(colour), size));
  }

  std::span<const Report> reports() const override { return reports_; }

  void read(Quantity quantity, int channel, Region region, std::span<float> pixels) const override {
    if (channel < 0 || channel >= channel_count()) throw std::out_of_range("the result has no such channel");
    naming(path_, [&] { pixels_[int(quantity)].read(file_, channel, region, pixels); });
  }

 private:
  std::filesystem::path path_;
  RawFile file_;
  std::vector<StoredPixels> pixels_;
  std::vector<Report> reports_;
};

}  // namespace

std::shared_ptr<const ResultSource> open_result(const std::filesystem::path& path) {
  return naming(path, [&] {
    if (std::error_code ignored; is_directory(path, ignored))
      throw Error("it is a folder; give the .h5 file that reconstruct wrote");
    return std::make_shared<const ResultFile>(path);
  });
}

bool is_result_file(const std::filesystem::path& path) {
  try {
    std::error_code ignored;
    return is_regular_file(path, ignored) && StoredGroup(path).text("format") == result_format;
  } catch (const Error&) {
    return false;
  }
}

std::string read_fingerprint(const std::filesystem::path& path) {
  try {
    std::error_code ignored;
    return is_regular_file(path, ignored) ? open_root(path).text("fingerprint") : "";
  } catch (const Error&) {
    return "";
  }
}

}  // namespace fpmkit
