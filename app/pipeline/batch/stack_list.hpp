#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fpmkit {

/// The paths of a list: one a line, perhaps in quotes. Blank lines and those that start with # are left out.
std::vector<std::string> parse_stack_list(std::string_view text);

}  // namespace fpmkit
