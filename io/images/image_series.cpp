#include "io/images/image_series.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "io/images/page.hpp"
#include "io/limits.hpp"
#include "io/naming_file.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

bool is_tiff(std::string_view head) {
  return head == "II*\0"sv || head == "MM\0*"sv || head == "II+\0"sv || head == "MM\0+"sv;
}

std::vector<Page> read_pages(const fs::path& path) {
  const RawFile file(path);
  const std::string head = file.head(4);
  if (is_tiff(head)) return read_tiff_pages(path, file);
  if (head == "\x89PNG") return {read_png_page(file)};
  if (head.starts_with("BM")) return {read_bmp_page(file)};
  throw Error("it is not a TIFF, PNG or BMP image, or is damaged; copy or save it again");
}

struct Frame {
  Page page;
  std::size_t file = 0;
  int page_number = -1;  ///< -1 if the file has only this one
};

std::string kind_of(const Page& page) {
  const PixelFormat format = page.planes[0].format;
  constexpr std::array kinds{"", " signed", " float"};
  return fmt::format("{} x {} pixels of {}-bit{} {}", page.extent.rows, page.extent.columns,
                     page.packed_bits > 0 ? page.packed_bits : 8 * format.bytes, kinds.at(std::size_t(format.kind)),
                     page.planes.size() == 1 ? "grey" : "RGB");
}

class ImageSeries final : public Frames {
 public:
  ImageSeries(std::vector<fs::path> files, std::vector<Frame> frames, std::size_t cache_bytes)
      : files_(std::move(files)), frames_(std::move(frames)), kept_(frames_.size()) {
    require_one_kind();
    const Page& first = frames_[0].page;
    const PixelFormat format = first.planes[0].format;
    naming_file(files_[0],
                [&] { check_stack_size("the series", frames_.size(), first.extent.rows, first.extent.columns); });
    info_ = {int(frames_.size()), first.extent, int(first.planes.size()), format.pixel_type(), format.largest_value()};
    if (first.packed_bits > 0) info_.saturation = float((1 << first.packed_bits) - 1);
    // Every pass reads all frames in turn, so a cache that evicts would never hit. The first that fit are kept.
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      const Page& page = frames_[i].page;
      kept_[i].fits = page.decode && page.decoded_bytes <= cache_bytes;
      if (kept_[i].fits) cache_bytes -= page.decoded_bytes;
      if (!kept_[i].fits) info_.rows_per_block = std::max(info_.rows_per_block, page.rows_per_block);
    }
  }

  const FramesInfo& info() const override { return info_; }

  void read(int frame, int plane, Region region, std::span<std::byte> pixels) const override try {
    const Page& page = frames_.at(frame).page;
    const fs::path& path = files_[frames_[frame].file];
    const Rows<std::byte> rows{pixels.data(), region.columns * pixel_bytes(info_.pixel_type)};
    if (!page.decode) return RawFile(path).read(page.planes.at(plane), region, rows);
    if (page.decoded) return read_plane(page.decoded.get(), page.planes.at(plane), region, rows);
    Kept& kept = kept_[frame];
    if (!kept.fits) return read_plane(page.decode(path, page, region).get(), page.planes.at(plane), region, rows);
    if (const std::scoped_lock lock(kept.decoding); !kept.bytes)
      kept.bytes = page.decode(path, page, whole(page.extent));
    read_plane(kept.bytes.get(), page.planes.at(plane), region, rows);
  } catch (const Error& error) {
    throw Error(name_of(frames_[frame]) + ": " + error.what());
  }

 private:
  struct Kept {
    bool fits = false;
    std::mutex decoding;
    PixelBytes bytes;
  };

  std::string name_of(const Frame& frame) const {
    return files_[frame.file].string() + (frame.page_number < 0 ? "" : fmt::format(", page {}", frame.page_number + 1));
  }

  /// The odd one out is named, even if it comes first.
  void require_one_kind() const {
    std::map<std::string, std::vector<const Frame*>> kinds;
    for (const Frame& frame : frames_) kinds[kind_of(frame.page)].push_back(&frame);
    if (kinds.size() == 1) return;
    const auto count = [](const auto& kind) { return kind.second.size(); };
    const auto [odd, usual] = std::ranges::minmax_element(kinds, {}, count);
    throw Error(
        fmt::format("{}: it has {}, but {} other frames have {}; replace it, or move it away if it is not a frame",
                    name_of(*odd->second[0]), odd->first, usual->second.size(), usual->first));
  }

  std::vector<fs::path> files_;
  std::vector<Frame> frames_;
  mutable std::vector<Kept> kept_;
  FramesInfo info_;
};

}  // namespace

bool is_image(const RawFile& file) {
  const std::string head = file.head(4);
  return is_tiff(head) || head == "\x89PNG" || head.starts_with("BM");
}

std::vector<Page> read_image_ahead(const fs::path& file, const std::function<bool(std::size_t)>& fits) {
  std::vector<Page> pages = read_pages(file);
  for (Page& page : pages) {
    if (page.decode && fits(page.decoded_bytes)) page.decoded = page.decode(file, page, whole(page.extent));
  }
  return pages;
}

Recording open_image_series(const std::vector<fs::path>& files, std::size_t cache_bytes, const ReadImages* read_ahead) {
  std::vector<std::vector<Page>> pages(files.size());
  std::atomic<std::size_t> count = 0;
  tbb::parallel_for(0uz, files.size(), [&](std::size_t i) {
    naming_file(files[i], [&] {
      pages[i] = read_ahead && read_ahead->contains(files[i]) ? read_ahead->at(files[i]) : read_pages(files[i]);
      count += pages[i].size();
      if (count > max_frame_count) {
        throw Error(fmt::format("the series is beyond the limit of {} frames; split it", max_frame_count));
      }
    });
  });
  Recording recording{.files = files};
  std::vector<Frame> frames;
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (int number = 0; Page& page : pages[file]) {
      recording.exposures_s.push_back(page.exposure_s);
      frames.push_back({std::move(page), file, pages[file].size() > 1 ? number++ : -1});
    }
  }
  if (std::ranges::contains(recording.exposures_s, 0)) recording.exposures_s.clear();
  recording.frames = std::make_shared<ImageSeries>(files, std::move(frames), cache_bytes);
  return recording;
}

}  // namespace fpmkit
