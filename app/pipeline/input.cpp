#include "app/pipeline/input.hpp"

#include "io/profile_file.hpp"
#include "io/stack_reader.hpp"

namespace fpmkit {

Capture open_input(const Input& input, const Options&, const Progress&) {
  Capture capture{.name = input.paths.at(0).filename(), .files = input.paths};
  for (const std::filesystem::path& path : input.paths) capture.channels.push_back(open_stack(path));
  if (input.profile) capture.profile = read_profile(*input.profile);
  return capture;
}

}  // namespace fpmkit
