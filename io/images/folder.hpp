#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fpmkit {

/// What a folder holds, going by names alone. Folders within it and hidden files are passed over.
struct FolderContents {
  std::vector<std::filesystem::path> frames;  ///< in natural order
  std::vector<std::filesystem::path> dark, flat;
  std::vector<std::filesystem::path> others;  ///< images whose names are unlike the frames'
  std::vector<std::filesystem::path> stacks;  ///< in place of all those: one MAT or HDF5 file, or three
  std::string count_remark;                   ///< as in Recording
};

/// Throws if it holds neither frames nor stacks. Errors leave naming the folder to the caller.
FolderContents survey_folder(const std::filesystem::path& folder);

/// Whether the extension, in any case, is that of a TIFF, PNG or BMP, and the file is not hidden.
bool has_image_name(const std::filesystem::path& file);

/// An image file, and those in which Micro-Manager went on after each 4 GB.
std::vector<std::filesystem::path> with_continuations(const std::filesystem::path& file);

/// The first few files' names, for a message.
std::string list_names(const std::vector<std::filesystem::path>& files);

}  // namespace fpmkit
