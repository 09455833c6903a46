#include "io/arrays/array_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/limits.hpp"
#include "io/pixels/derived_frames.hpp"
#include "io/pixels/raw_file.hpp"
#include "io/pixels/stack_layout.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

std::string comparable(std::string_view name) {
  std::string plain = lower_case(name.substr(name.starts_with('/') ? 1 : 0));
  std::ranges::replace(plain, '.', '/');
  return plain;
}

bool may_hold_frames(const ArrayEntry& array) { return StackLayout::fits(array.shape); }

std::string list_candidates(const ArrayFile& file) {
  constexpr std::size_t most = 20;
  const bool any = std::ranges::any_of(file.arrays(), may_hold_frames);
  std::vector<std::string> names;
  for (const ArrayEntry& array : file.arrays()) {
    if (names.size() == most || (any ? !may_hold_frames(array) : array.count() <= 1)) continue;
    names.push_back(fmt::format("`{}` ({})", array.name, fmt::join(array.shape, " x ")));
  }
  if (any) return fmt::format("name one with --dataset: {}", fmt::join(names, ", "));
  return fmt::format("store the frames as one array of real numbers with three axes, or a fourth for RGB{}{}",
                     names.empty() ? "" : "; it holds ", fmt::join(names, ", "));
}

/// Each frame is spread over the whole array, so all are gathered at once.
SharedFrames gather_last_axis(const Frames& stored, std::size_t most_bytes) {
  FramesInfo info = stored.info();
  const Extent slice = info.extent;
  info = {slice.columns, {info.count, slice.rows}, info.planes, info.pixel_type, info.saturation};
  const std::size_t bytes = pixel_bytes(info.pixel_type), frame_bytes = info.extent.area() * bytes;
  const std::size_t plane_bytes = frame_bytes * info.count;
  if (plane_bytes * info.planes > most_bytes) {
    throw Error("its frames are interleaved, and too large to be sorted in memory; store them one after another");
  }
  const std::shared_ptr<std::byte[]> memory = std::make_unique_for_overwrite<std::byte[]>(plane_bytes * info.planes);
  tbb::parallel_for(0, info.extent.rows * info.planes, [&](int i) {
    const int row = i / info.planes, plane = i % info.planes;
    std::vector<std::byte> lines(slice.area() * bytes);
    read_oriented(stored, {.transpose = true}, row, plane, {0, 0, slice.columns, slice.rows}, lines);
    const std::size_t line_bytes = slice.rows * bytes;
    for (int frame = 0; frame < info.count; ++frame) {
      std::copy_n(&lines[frame * line_bytes], line_bytes,
                  memory.get() + plane * plane_bytes + frame * frame_bytes + row * line_bytes);
    }
  });
  const PixelFormat format = bytes == 2 ? PixelFormat{} : PixelFormat{PixelFormat::Kind::floating, 4};
  return frames_read_by(info, [=](int frame, int plane, Region region, std::span<std::byte> pixels) {
    read_plane(memory.get(), {plane * plane_bytes + frame * frame_bytes, slice.rows, format}, region,
               {pixels.data(), region.columns * bytes});
  });
}

}  // namespace

double ArrayEntry::count() const { return std::ranges::fold_left(shape, 1.0, std::multiplies<double>()); }

const ArrayEntry* ArrayFile::find(std::string_view name) const {
  auto found = std::ranges::find(arrays(), name, &ArrayEntry::name);
  if (found == arrays().end()) {
    found =
        std::ranges::find(arrays(), comparable(name), [](const ArrayEntry& array) { return comparable(array.name); });
  }
  return found == arrays().end() ? nullptr : &*found;
}

const ArrayEntry& choose_frames(const ArrayFile& file, const Setup& setup,
                                std::span<const std::string_view> usual_names) {
  if (const auto name = stated(setup, "dataset")) {
    const ArrayEntry* const named = file.find(*name);
    if (named && may_hold_frames(*named)) return *named;
    file.explain_absence(*name);
    throw Error(fmt::format("it has no array `{}` of real numbers with three axes; {}", *name, list_candidates(file)));
  }
  for (const std::string_view name : usual_names) {
    if (const ArrayEntry* const usual = file.find(name); usual && may_hold_frames(*usual)) return *usual;
    file.explain_absence(name);
  }
  const auto count = std::ranges::count_if(file.arrays(), may_hold_frames);
  if (count == 1) return *std::ranges::find_if(file.arrays(), may_hold_frames);
  if (count == 0) file.explain_absence("");
  throw Error(fmt::format("it has no `{}`, and {} could hold the frames; {}", fmt::join(usual_names, "` or `"),
                          count == 0 ? "no array" : "several arrays", list_candidates(file)));
}

SharedFrames open_array_frames(const ArrayFile& file, const ArrayEntry& array, std::optional<int> expected_count,
                               const ReadRequest& request) {
  const StackLayout::Lengths shape = StackLayout(array.shape).lengths();
  check_stack_size(array.name, shape[0], shape[1], shape[2]);
  SharedFrames stored = file.frames(array);
  const bool frames_are_last = expected_count != int(shape[0]) && expected_count == int(shape[2]);
  if (!frames_are_last) return stored;
  check_stack_size(array.name, shape[2], shape[0], shape[1]);
  return gather_last_axis(*stored, 2 * request.cache_bytes());
}

}  // namespace fpmkit
