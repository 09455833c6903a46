#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "app/pipeline/batch/fingerprint.hpp"

namespace fpmkit {

/// A stack's file or a folder of frames, to go by its name.
struct Candidate {
  std::filesystem::path path;
  bool lies_among_frames = false;

  /// False for a result, and for a file of notes among frames. It opens the file.
  bool is_stack() const;
};

/// Searches a folder at any depth, as people count, passing over hidden names. Searching again is quick.
class StackFinder {
 public:
  /// `visited` holds the identities of folders to leave out.
  std::vector<Candidate> search(const std::filesystem::path& folder, std::set<std::string> visited = {});

 private:
  void search(const std::filesystem::path& folder, std::set<std::string>& visited, std::vector<Candidate>& found);
  bool is_one_frame(const std::filesystem::path& image);

  std::map<std::filesystem::path, std::pair<FileStamp, bool>> images_;
  std::map<std::filesystem::path, FileStamp> folders_of_frames_;  ///< that hold nothing else of interest
};

/// Searches the folders and reads the lists. Anything else is taken as a stack, whose faults are told in its turn.
std::vector<std::filesystem::path> find_stacks(std::span<const std::filesystem::path> inputs);

}  // namespace fpmkit
