#include "io/hdf5/local_dataset.hpp"

#include <fmt/format.h>

#include <array>

#include "io/hdf5/chunk_filters.hpp"
#include "io/hdf5/reader.hpp"
#include "io/limits.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit::hdf5 {
namespace {

// Chunks that HDF5 itself decodes may span frames; its default cache of 1 MiB would decode them for each.
constexpr std::size_t library_cache_bytes = 256uz << 20;
constexpr std::size_t library_cache_slots = 65'521;  // a prime, as HDF5 advises

[[noreturn]] void refuse_other_file(std::string_view name, std::string_view through) {
  throw Error(fmt::format("`{}` leads to another file through {}, which is not followed; copy the data into this file",
                          name, through));
}

/// A soft link may pass through an external one, so the traversal is watched rather than the link's own type.
Handle open_without_external_links(hid_t file, const std::string& name) {
  bool external = false;
  const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void* seen) -> herr_t {
    *static_cast<bool*>(seen) = true;
    return -1;
  };
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  check(H5Pset_elink_cb(access, refuse, &external));
  check(H5Pset_chunk_cache(access, library_cache_slots, library_cache_bytes, H5D_CHUNK_CACHE_W0_DEFAULT));
  const hid_t dataset = H5Dopen2(file, name.c_str(), access);
  if (external) refuse_other_file(name, "an external link");
  return Handle(dataset, fmt::format("`{}` is not a dataset, or is damaged; store it as an array of numbers", name));
}

void check_chunks(std::string_view name, hid_t dataset, hid_t creation) {
  for (const Filter& filter : filters_of(creation)) {
    if (H5Zfilter_avail(filter.id) > 0) continue;
    throw Error(
        fmt::format("`{}` is compressed with {}, which this HDF5 library lacks; save it with gzip or uncompressed, or "
                    "set HDF5_PLUGIN_PATH to the folder of that filter's plugin",
                    name, filter.name));
  }
  std::array<hsize_t, H5S_MAX_RANK> chunk{};
  const int rank = check(H5Pget_chunk(creation, chunk.size(), chunk.data()), damaged);
  double bytes = double(H5Tget_size(Handle(H5Dget_type(dataset), damaged)));
  for (int axis = 0; axis < rank; ++axis) bytes *= double(chunk[axis]);
  if (bytes > max_chunk_bytes) {
    throw Error(fmt::format("`{}` has chunks beyond the limit of {} bytes; save it with smaller chunks", name,
                            max_chunk_bytes));
  }
}

std::string mapping_text(ssize_t (*get)(hid_t, std::size_t, char*, std::size_t), hid_t creation, std::size_t index) {
  std::string text(check(get(creation, index, nullptr, 0), damaged), '\0');
  check(get(creation, index, text.data(), text.size() + 1), damaged);
  return text;
}

Handle open_checked(hid_t file, const std::string& name, bool may_be_virtual) {
  Handle dataset = open_without_external_links(file, name);
  const Handle creation(H5Dget_create_plist(dataset), damaged);
  if (check(H5Pget_external_count(creation), damaged) > 0) refuse_other_file(name, "external storage");
  const H5D_layout_t layout = H5Pget_layout(creation);
  if (layout == H5D_CHUNKED) check_chunks(name, dataset, creation);
  if (layout != H5D_VIRTUAL) return dataset;

  std::size_t source_count = 0;
  check(H5Pget_virtual_count(creation, &source_count), damaged);
  for (std::size_t i = 0; i < source_count; ++i) {
    if (mapping_text(H5Pget_virtual_filename, creation, i) != ".") refuse_other_file(name, "a virtual dataset");
    // A pattern names sources that cannot be listed here, and nested virtual datasets may form a loop.
    const std::string source = mapping_text(H5Pget_virtual_dsetname, creation, i);
    if (!may_be_virtual || source.contains('%')) {
      throw Error(fmt::format("`{}` is a nested or patterned virtual dataset; store it as an ordinary one", name));
    }
    open_checked(file, source, false);
  }
  return dataset;
}

}  // namespace

Handle open_local_dataset(hid_t file, const std::string& name) {
  const Lock lock;
  return open_checked(file, name, true);
}

}  // namespace fpmkit::hdf5
