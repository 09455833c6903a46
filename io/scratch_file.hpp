#pragma once

#include "io/output_file.hpp"
#include "io/pixels/raw_file.hpp"

namespace fpmkit {

/// A nameless file in the folder of an output, which its errors name. Even a killed process leaves nothing of it.
struct ScratchFile {
  explicit ScratchFile(const std::filesystem::path& output)
      : writer(OutputFile::scratch(output)), reader(writer.temporary_path()) {
    std::filesystem::remove(writer.temporary_path());
  }

  OutputFile writer;
  RawFile reader;
};

}  // namespace fpmkit
