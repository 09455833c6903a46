#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fpmkit {

/// A file's name with # for each number, in lower case and without extensions. The files of a series share it.
std::string name_pattern(const std::filesystem::path& file);

/// Sorts files as people count. Where one of the numbers in their names counts them, that one decides, so that an
/// exposure time or a word such as "bright" does no harm.
void sort_naturally(std::vector<std::filesystem::path>& files);

/// The first few names that a sorted series skips. If it skips none, those that would come before and after it.
struct MissingNames {
  std::vector<std::filesystem::path> skipped, at_ends;
};
MissingNames find_missing_names(const std::vector<std::filesystem::path>& files);

}  // namespace fpmkit
