#include "app/pipeline/batch/batch_stack.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "app/pipeline/batch/fingerprint.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

/// Two of these and a tag fit in a file's name.
constexpr std::size_t most_name_bytes = 110, tag_digits = 8;

/// Not hidden, and not cut within a character.
std::string usable(std::string name) {
  name.erase(0, name.find_first_not_of('.'));
  std::size_t length = std::min(name.size(), most_name_bytes);
  while (length > 0 && (name[length] & 0xc0) == 0x80) --length;
  return length == 0 ? "stack" : name.substr(0, length);
}

}  // namespace

Capture BatchStack::open(Input statements, const Options& options, const Progress& progress) const {
  statements.paths = {input};
  statements.read_ahead = read_ahead;
  return open_input(statements, options, progress.part(0, 0));
}

BatchStack make_batch_stack(const fs::path& input) {
  std::error_code ignored;
  const fs::path whole = (fs::absolute(input, ignored) / "").lexically_normal().parent_path();
  fs::path stem = fs::is_directory(whole, ignored) ? whole.filename() : whole.stem();
  if (lower_case(stem.extension().string()) == ".ome") stem = stem.stem();

  BatchStack stack{
      .input = input, .folder = whole.parent_path(), .identity = identity_of(input), .short_name = usable(stem)};
  stack.long_name = fmt::format("{}-{}-{}", stack.short_name, usable(stack.folder.filename()),
                                stack.identity.substr(stack.identity.size() - tag_digits));
  const std::string name = lower_case(stack.short_name);
  stack.short_name_is_contested = name == summary_name || name == shared_profile_name;
  return stack;
}

std::vector<BatchStack> make_batch_stacks(std::span<const fs::path> inputs) {
  std::vector<BatchStack> stacks;
  std::set<std::string> identities;
  std::map<std::string, int> bearers;
  for (const fs::path& input : inputs) {
    BatchStack stack = make_batch_stack(input);
    if (!identities.insert(stack.identity).second) continue;
    ++bearers[lower_case(stack.short_name)];
    stacks.push_back(std::move(stack));
  }
  for (BatchStack& stack : stacks) stack.short_name_is_contested |= bearers[lower_case(stack.short_name)] > 1;
  return stacks;
}

}  // namespace fpmkit
