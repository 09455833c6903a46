#include "app/pipeline/file_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "reconstruction/core/error.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

void require_extension(const std::filesystem::path& output, std::string_view format,
                       const std::vector<std::string_view>& extensions) {
  if (std::ranges::contains(extensions, lower_case(output.extension().string()))) return;
  throw Error(fmt::format("cannot write \"{}\": this output is {}, so its name must end in {}", output.string(), format,
                          fmt::join(extensions, " or ")));
}

}  // namespace

void require_hdf5_name(const std::filesystem::path& output) { require_extension(output, "HDF5", {".h5", ".hdf5"}); }

void require_toml_name(const std::filesystem::path& output) { require_extension(output, "a TOML profile", {".toml"}); }

void require_png_name(const std::filesystem::path& output) { require_extension(output, "a PNG picture", {".png"}); }

}  // namespace fpmkit
