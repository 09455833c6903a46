#include "reconstruction/cpu/host_memory.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// The number after a key at the start of a line; with no key, the file's first word.
std::size_t read_number(const fs::path& path, std::string_view key, std::size_t otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) std::getline(file, word);
  std::size_t number = 0;
  return file >> number ? number : otherwise;
}

struct GroupFiles {
  const char *mount, *limit, *memory_in_use;
};
constexpr GroupFiles version_2{"sys/fs/cgroup", "memory.max", "anon"},
    version_1{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"};

/// Every group above binds too. In a container, the group's own folder is the mount itself.
std::size_t room_in_group(const fs::path& root, const GroupFiles& files, fs::path group) {
  for (std::size_t room = unlimited;; group = group.parent_path()) {
    const fs::path folder = root / files.mount / group;
    const std::size_t limit = read_number(folder / files.limit, "", unlimited);
    if (limit < unlimited)
      room = std::min(room, limit - std::min(limit, read_number(folder / "memory.stat", files.memory_in_use, 0)));
    if (group.empty()) return room;
  }
}

}  // namespace

std::size_t available_memory_bytes(const fs::path& root) {
  std::size_t room = read_number(root / "proc/meminfo", "MemAvailable:", unlimited / 1024) * 1024;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if (controllers.empty() || controllers == "memory") {
      room = std::min(
          room, room_in_group(root, controllers.empty() ? version_2 : version_1, fs::path(group).relative_path()));
    }
  }
  return room;
}

}  // namespace fpmkit
