#include "app/pipeline/batch/outcome_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "reconstruction/core/result.hpp"

namespace fpmkit {
namespace {

using Json = nlohmann::ordered_json;
using Status = StackOutcome::Status;

/// The columns that describe a result.
template <class Outcome, class Visit>
void for_each_figure(Outcome& outcome, const Visit& visit) {
  visit("device", outcome.device);
  visit("rows", outcome.extent.rows);
  visit("columns", outcome.extent.columns);
  visit("pixel_size_m", outcome.pixel_size_m);
  visit("sweeps", outcome.sweeps);
  visit("residual", outcome.residual);
  visit("defocus_m", outcome.defocus_m);
  visit("notes", outcome.notes);
}

Json row_of(const StackOutcome& outcome) {
  Json row{{"input", outcome.input.string()},
           {"status", std::string(StackOutcome::status_names[int(outcome.status)])},
           {"result", outcome.has_result() ? Json(outcome.result.string()) : Json()},
           {"error", outcome.status == Status::failed ? Json(outcome.error) : Json()},
           {"seconds", std::round(outcome.seconds * 1000) / 1000}};
  for_each_figure(outcome,
                  [&](const char* key, const auto& value) { row[key] = outcome.has_result() ? Json(value) : Json(); });
  return row;
}

/// The paths are left out, since whoever reads a record knows them.
StackOutcome outcome_of(const Json& row) {
  StackOutcome outcome;
  const auto read = [&](const char* key, auto& value) {
    if (!row.at(key).is_null()) row.at(key).get_to(value);
  };
  const auto& names = StackOutcome::status_names;
  const auto* const status = std::ranges::find(names, row.at("status").get<std::string>());
  if (status != names.end()) outcome.status = Status(status - names.begin());
  read("error", outcome.error);
  read("seconds", outcome.seconds);
  for_each_figure(outcome, read);
  return outcome;
}

/// File names need not be UTF-8.
std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace); }

std::string csv_cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : dump(value, -1);
  const auto& text = value.get_ref<const std::string&>();
  // A spreadsheet would run such text as a formula.
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool is_formula = first != std::string::npos && (first > 0 || std::string_view("=+-@").contains(text[0]));
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace

std::string format_record(const Record& record) {
  return dump({{"run", record.run_id},
               {"owner", record.owner},
               {"fingerprint", record.fingerprint},
               {"outcome", row_of(record.outcome)}},
              -1);
}

Record parse_record(std::string_view text) {
  if (text.empty()) return {};
  try {
    const Json json = Json::parse(text);
    return {json.at("run").get<std::uint64_t>(), json.at("owner").get<std::string>(),
            json.at("fingerprint").get<std::string>(), outcome_of(json.at("outcome"))};
  } catch (const Json::exception&) {
    return {};
  }
}

std::string summary_json(std::span<const StackOutcome> outcomes) {
  Json summary{{"program_version", std::string(program_version())}};
  for (const Status status : {Status::done, Status::skipped, Status::failed, Status::pending}) {
    summary[std::string(StackOutcome::status_names[int(status)])] =
        std::ranges::count(outcomes, status, &StackOutcome::status);
  }
  Json& rows = summary["stacks"] = Json::array();
  for (const StackOutcome& outcome : outcomes) rows.push_back(row_of(outcome));
  return dump(summary, 2) + '\n';
}

std::string summary_csv(std::span<const StackOutcome> outcomes) {
  std::vector<std::string> cells;
  const Json heading = row_of({});
  for (const auto& column : heading.items()) cells.push_back(column.key());
  std::string table = fmt::format("{}\n", fmt::join(cells, ","));
  for (const StackOutcome& outcome : outcomes) {
    const Json row = row_of(outcome);
    std::ranges::transform(row, cells.begin(), csv_cell);
    table += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return table;
}

}  // namespace fpmkit
