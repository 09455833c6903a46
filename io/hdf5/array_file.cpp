#include "io/hdf5/array_file.hpp"

#include <fmt/format.h>

#include "io/hdf5/frame_reader.hpp"
#include "io/pixels/derived_frames.hpp"

namespace fpmkit::hdf5 {
namespace {

class Hdf5Arrays final : public ArrayFile {
 public:
  explicit Hdf5Arrays(const std::filesystem::path& path) : path_(path), file_(path) {
    for (const std::string& name : file_.dataset_paths()) {
      try {
        const Shape shape = file_.open_path(name).shape;
        arrays_.push_back({name, {shape.begin(), shape.end()}});
      } catch (const NotNumbers& error) {
        refusals_.emplace(name, error.what());
      } catch (const Error& error) {
        refusals_.emplace(name, error.what());
        refusals_.emplace("", error.what());
      }
    }
  }

  const std::vector<ArrayEntry>& arrays() const override { return arrays_; }
  std::vector<double> values(const ArrayEntry& array) const override { return file_.open_path(array.name).values(); }
  SharedFrames frames(const ArrayEntry& array) const override {
    return open_dataset_frames(path_, file_.open_path(array.name));
  }

  void explain_absence(std::string_view name) const override {
    const auto found = refusals_.find(name.substr(name.starts_with('/') ? 1 : 0));
    if (found != refusals_.end()) throw Error(found->second);
  }

 private:
  std::filesystem::path path_;
  Reader file_;
  std::vector<ArrayEntry> arrays_;
  std::map<std::string, std::string, std::less<>> refusals_;
};

}  // namespace

std::unique_ptr<ArrayFile> open_array_file(const std::filesystem::path& path) {
  return std::make_unique<Hdf5Arrays>(path);
}

SharedFrames open_dataset_frames(const std::filesystem::path& path, Dataset dataset) {
  // HDF5 keeps the file open for as long as the dataset is.
  const auto reader = std::make_shared<const FrameReader>(FrameDataset(std::move(dataset)), RawFile(path));
  const FrameDataset& stored = reader->frames();
  FramesInfo info = stored.layout.info(stored.pixel_type, stored.largest_value);
  if (!stored.dataset.is_stored()) {
    throw Error(
        fmt::format("`{}` claims {} frames of {} x {} pixels, far more than the file holds, so they were never "
                    "written; record or copy the stack again",
                    stored.dataset.name, info.count, info.extent.rows, info.extent.columns));
  }
  info.rows_per_block = reader->block().rows;
  info.columns_per_block = reader->block().columns;
  return frames_read_by(
      info, [reader, name = path.string()](int frame, int plane, Region region, std::span<std::byte> pixels) {
        try {
          reader->read(frame, plane, region, pixels);
        } catch (const Error& error) {
          throw Error(fmt::format("{}: cannot read frame {} of `{}`: {}", name, frame, reader->frames().dataset.name,
                                  error.what()));
        }
      });
}

}  // namespace fpmkit::hdf5
