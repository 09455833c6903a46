#include "io/result_writer.hpp"

#include <tbb/parallel_for.h>

#include <stdexcept>

#include "io/result/layout.hpp"
#include "io/result/report_writer.hpp"

namespace fpmkit {
namespace {

/// A piece stays in its core's cache between being read and being written.
constexpr int samples_per_piece = 1 << 17, pieces_per_update = 64;

/// In the order of `quantities`.
using Planes = std::array<hdf5::Storage, 2>;

Planes reserve_planes(hdf5::Writer& file, Extent extent, int channel_count) {
  hdf5::Shape shape{hsize_t(extent.rows), hsize_t(extent.columns)};
  if (channel_count > 1) shape.insert(shape.begin(), channel_count);
  return {file.reserve("amplitude", hdf5::Element::float32, shape, "sqrt(counts)"),
          file.reserve("phase", hdf5::Element::float32, shape, "rad")};
}

class ResultWriter final : public ResultSink {
 public:
  ResultWriter(OutputFile output, std::string fingerprint)
      : file_(std::move(output)), fingerprint_(std::move(fingerprint)) {}

  void begin(Extent extent) override {
    extent_ = extent;
    planes_ = reserve_planes(file_, extent, 1);
  }

  void write_rows(int first_row, std::span<const float> amplitude, std::span<const float> phase) override {
    if (std::size_t(first_row) * extent_.columns != pixels_written_ || amplitude.size() != phase.size()) {
      throw std::logic_error("a result's rows must come whole and in order");
    }
    file_.write(planes_[0], pixels_written_, amplitude);
    file_.write(planes_[1], pixels_written_, phase);
    pixels_written_ += amplitude.size();
  }

  void finish(const Report& report) override {
    if (pixels_written_ == 0 || pixels_written_ != extent_.area()) throw std::logic_error("a result lacks rows");
    write_reports(file_, {&report, 1}, fingerprint_);
    file_.commit();
  }

 private:
  hdf5::Writer file_;
  std::string fingerprint_;
  Extent extent_;
  Planes planes_;
  std::size_t pixels_written_ = 0;
};

}  // namespace

std::unique_ptr<ResultSink> make_result_writer(OutputFile output, const std::string& fingerprint) {
  return std::make_unique<ResultWriter>(std::move(output), fingerprint);
}

void write_result(OutputFile output, const ResultSource& result, const std::string& fingerprint,
                  const Progress& progress) {
  hdf5::Writer file(std::move(output));
  const Extent extent = result.extent();
  const Planes planes = reserve_planes(file, extent, result.channel_count());
  const int piece_rows = divide_up(samples_per_piece, extent.columns), pieces = divide_up(extent.rows, piece_rows);
  const int total = pieces * result.channel_count();
  for (int first = 0; first < total; first += pieces_per_update) {
    progress.update("writing", double(first) / total);
    tbb::parallel_for(first, std::min(first + pieces_per_update, total), [&](int piece) {
      const int channel = piece / pieces, row = piece % pieces * piece_rows;
      const Region region{row, 0, std::min(piece_rows, extent.rows - row), extent.columns};
      std::vector<float> pixels(region.extent().area());
      for (const Quantity quantity : quantities) {
        result.read(quantity, channel, region, pixels);
        file.write<float>(planes[int(quantity)], channel * extent.area() + std::size_t(row) * extent.columns, pixels);
      }
    });
  }
  write_reports(file, result.reports(), fingerprint);
  progress.update("writing", 1);
  file.commit();
}

}  // namespace fpmkit
