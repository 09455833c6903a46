#include "io/result_scratch.hpp"

#include "io/result/layout.hpp"
#include "io/scratch_file.hpp"

namespace fpmkit {
namespace {

class ScratchStore final : public ResultStore {
 public:
  explicit ScratchStore(const std::filesystem::path& output) : file_(output) {}

  void begin(Extent extent) override {
    extent_ = extent;
    file_.writer.reserve(0, 2 * extent.area() * sizeof(float));
  }

  void write_rows(int first_row, std::span<const float> amplitude, std::span<const float> phase) override {
    const std::uint64_t skipped = Extent{first_row, extent_.columns}.area() * sizeof(float);
    file_.writer.write(offset(Quantity::amplitude) + skipped, std::as_bytes(amplitude));
    file_.writer.write(offset(Quantity::phase) + skipped, std::as_bytes(phase));
  }

  void finish(const Report& report) override { report_ = report; }
  std::span<const Report> reports() const override { return {&report_, 1}; }

  void read(Quantity quantity, int /*channel*/, Region region, std::span<float> pixels) const override {
    read_floats(file_.reader, offset(quantity), extent_, region, pixels);
  }

 private:
  std::uint64_t offset(Quantity quantity) const {
    return quantity == Quantity::amplitude ? 0 : extent_.area() * sizeof(float);
  }

  ScratchFile file_;
  Extent extent_;
  Report report_;
};

}  // namespace

std::shared_ptr<ResultStore> make_scratch_store(const std::filesystem::path& output) {
  return std::make_shared<ScratchStore>(output);
}

}  // namespace fpmkit
