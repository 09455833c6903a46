#pragma once

#include <memory>
#include <string>

#include "io/output_file.hpp"
#include "reconstruction/core/progress.hpp"
#include "reconstruction/core/result.hpp"

// The result layout of docs/outputs.md. A fingerprint is any text by which the caller will know the result again.

namespace fpmkit {

/// A sink for one channel. `finish` commits the file.
std::unique_ptr<ResultSink> make_result_writer(OutputFile output, const std::string& fingerprint = "");

/// Writes every channel and commits the file.
void write_result(OutputFile output, const ResultSource& result, const std::string& fingerprint = "",
                  const Progress& progress = {});

}  // namespace fpmkit
