#pragma once

#include <span>

#include "app/pipeline/batch/ledger.hpp"

namespace fpmkit {

std::string format_record(const Record& record);
/// Empty if the text is not a record.
Record parse_record(std::string_view text);

// The summaries of docs/batch.md.
std::string summary_json(std::span<const StackOutcome> outcomes);
std::string summary_csv(std::span<const StackOutcome> outcomes);

}  // namespace fpmkit
