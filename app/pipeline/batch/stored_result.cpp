#include "app/pipeline/batch/stored_result.hpp"

#include "io/recording.hpp"
#include "io/result_reader.hpp"

namespace fpmkit {

std::string origin_text(const std::string& owner, const std::string& fingerprint) { return owner + ' ' + fingerprint; }

std::optional<StoredResult> read_stored_result(const std::filesystem::path& path) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return std::nullopt;
  try {
    const std::shared_ptr<const ResultSource> result = open_result(path);
    const std::string origin = read_fingerprint(path);
    const std::size_t gap = origin.find(' ');
    return StoredResult{origin.substr(0, gap), origin.substr(gap + 1), result->reports()[result->channel_count() / 2]};
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool holds_frames(const std::filesystem::path& path) {
  try {
    open_recordings(path);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace fpmkit
