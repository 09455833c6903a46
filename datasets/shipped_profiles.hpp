#pragma once

#include <map>
#include <string_view>

namespace fpmkit {

/// The text of each file in datasets/profiles, by its name less the extension. They are built into the program.
const std::map<std::string_view, std::string_view>& shipped_profiles();

}  // namespace fpmkit
