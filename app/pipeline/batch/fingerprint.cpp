#include "app/pipeline/batch/fingerprint.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <span>

namespace fpmkit {
namespace {

/// 64-bit FNV-1a. Values must have no padding.
class Digest {
 public:
  template <class... Value>
  void add(const Value&... values) {
    (add_bytes(std::as_bytes(std::span(&values, 1))), ...);
  }

  template <class List>
  void add_list(const List& list) {
    add(list.size());
    add_bytes(std::as_bytes(std::span(list)));
  }

  std::string text() const { return fmt::format("{:016x}", state_); }

 private:
  void add_bytes(std::span<const std::byte> bytes) {
    for (const std::byte byte : bytes) state_ = (state_ ^ std::uint64_t(byte)) * 0x100000001b3;
  }

  std::uint64_t state_ = 0xcbf29ce484222325;
};

std::int64_t nanoseconds(timespec time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

void add_settings(Digest& digest, const BatchSettings& settings) {
  Options options = settings.processing.options;
  options.device = DeviceChoice::automatic;
  options.memory_bytes = options.gpu_memory_bytes = std::nullopt;
  for (const OptionSpec& option : option_table()) digest.add_list(option.format(options));
  digest.add(settings.processing.measure_resolution);
}

}  // namespace

FileStamp stamp_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  return {status.st_size, nanoseconds(status.st_mtim), nanoseconds(status.st_ctim)};
}

std::string identity_of(const std::filesystem::path& input) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::absolute(input, error);
  const std::filesystem::path resolved = std::filesystem::weakly_canonical(whole, error);
  Digest digest;
  digest.add_list(((error ? whole : resolved) / "").native());
  return digest.text();
}

std::string fingerprint_of(const Capture& capture, const BatchSettings& settings) {
  Digest digest;
  digest.add_list(program_version());
  add_settings(digest, settings);
  for (const auto& [key, text] : capture.setup) {
    digest.add_list(key);
    digest.add_list(text);
  }
  for (const std::filesystem::path& file : capture.files) {
    // A folder's stamp would change with every note that is put beside its frames.
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored)) continue;
    digest.add(stamp_of(file));
  }
  if (const std::optional<Profile>& profile = capture.profile) {
    digest.add(profile->orientation, profile->pose, profile->response_exponent, profile->pupil);
    digest.add_list(profile->brightness);
    digest.add_list(profile->led_offsets_m);
  }
  return digest.text();
}

}  // namespace fpmkit
