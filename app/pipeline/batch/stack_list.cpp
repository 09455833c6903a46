#include "app/pipeline/batch/stack_list.hpp"

#include <algorithm>

#include "reconstruction/core/error.hpp"

namespace fpmkit {

std::vector<std::string> parse_stack_list(std::string_view text) {
  constexpr std::string_view blank = " \t", byte_order_mark = "\xef\xbb\xbf";
  if (text.contains('\0')) throw Error("it is not UTF-8 text; save it so, with one path a line");
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::string> paths;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of("\r\n", start), text.size());
    std::string_view line = text.substr(start, end - start);
    line.remove_prefix(std::min(line.find_first_not_of(blank), line.size()));
    line = line.substr(0, line.find_last_not_of(blank) + 1);
    if (line.empty() || line.starts_with('#')) continue;
    const bool is_quoted = line.size() > 2 && line.front() == line.back() && (line[0] == '"' || line[0] == '\'');
    paths.emplace_back(is_quoted ? line.substr(1, line.size() - 2) : line);
  }
  return paths;
}

}  // namespace fpmkit
