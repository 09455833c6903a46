#include "app/pipeline/batch/result_name.hpp"

#include <fmt/format.h>

#include "app/pipeline/batch/stored_result.hpp"

namespace fpmkit {
namespace {

enum class Holder { nobody, this_stack, another };

bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

Holder holder_of(const Claim& claim, const BatchStack& stack, std::uint64_t run_id) {
  const Record record = claim.read();
  const bool recorded = record.owner == stack.identity;
  if (recorded && record.run_id == run_id && record.outcome.has_result()) return Holder::this_stack;
  const std::filesystem::path result = claim.path(".h5");
  if (!is_present(result)) {
    if (recorded) return Holder::this_stack;
    return record.owner.empty() && !is_present(claim.path(".png")) ? Holder::nobody : Holder::another;
  }
  // A result's own word counts, since the ledger may have been lost, or the file replaced.
  const std::optional<StoredResult> stored = read_stored_result(result);
  const bool is_own = stored ? stored->owner == stack.identity : recorded && !holds_frames(result);
  return is_own ? Holder::this_stack : Holder::another;
}

}  // namespace

std::optional<Claim> claim_result_name(const Ledger& ledger, const BatchStack& stack, std::uint64_t run_id, bool wait,
                                       const std::stop_token& stop) {
  const auto take = [&](const std::string& name) { return wait ? ledger.claim(name, stop) : ledger.try_claim(name); };
  if (!ledger.has_record(stack.long_name) && !is_present(ledger.folder() / (stack.long_name + ".h5"))) {
    std::optional<Claim> claim = take(stack.short_name);
    if (!claim) return claim;
    const Holder holder = holder_of(*claim, stack, run_id);
    if (holder == Holder::this_stack || (holder == Holder::nobody && !stack.short_name_is_contested)) return claim;
  }
  std::optional<Claim> claim = take(stack.long_name);
  if (claim && holder_of(*claim, stack, run_id) == Holder::another) {
    throw Error(
        fmt::format("cannot write {}: the name is taken by a file that is not this stack's result; move it away",
                    claim->path(".h5").string()));
  }
  return claim;
}

}  // namespace fpmkit
