#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fpmkit {

using Words = std::vector<std::string>;

/// One thing that a user asks for. Each interface is given it in the command line's words.
struct VerbJob {
  std::string verb;
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;  ///< empty if there is none
  Words flags;                   ///< each is --key=value

  Words words() const;
};

inline constexpr std::array interface_names{"CLI", "Python", "viewer"};
using InterfaceSeconds = std::array<std::optional<double>, interface_names.size()>;

/// Times a whole process of each interface that was built and offers the verb. The command line's output is left.
InterfaceSeconds time_interfaces(const VerbJob& job);

}  // namespace fpmkit
