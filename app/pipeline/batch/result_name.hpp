#pragma once

#include "app/pipeline/batch/batch_stack.hpp"
#include "app/pipeline/batch/ledger.hpp"

namespace fpmkit {

/// Claims the name of a stack's result. A stack keeps the name that it once had in this folder, and never takes one
/// that another stack or a file of the user's has. Empty if the name is in use just now, and it is not to wait.
std::optional<Claim> claim_result_name(const Ledger& ledger, const BatchStack& stack, std::uint64_t run_id, bool wait,
                                       const std::stop_token& stop);

}  // namespace fpmkit
