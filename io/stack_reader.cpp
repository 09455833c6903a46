#include "io/stack_reader.hpp"

#include "io/channels/channels.hpp"

namespace fpmkit {

std::unique_ptr<FrameSource> open_stack(const std::filesystem::path& path, const Setup& setup) {
  const ReadRequest request{overlaid({}, setup)};
  Channels channels = make_channels(open_recordings(path, request), request);
  if (channels.stacks.size() > 1) throw Error(path.string() + ": it holds three colours; give one of them");
  return std::move(channels.stacks[0]);
}

}  // namespace fpmkit
