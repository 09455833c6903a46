#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "app/pipeline/batch/outcome.hpp"
#include "io/descriptor.hpp"

// An output folder's hidden `.fpmkit` holds a small file for each output's name. Whoever has locked that file works on
// the output. The kernel drops a dead process's locks, so nothing ever has to be unlocked by hand.

namespace fpmkit {

/// What was last done under a name.
struct Record {
  std::uint64_t run_id = 0;
  std::string owner;  ///< the identity of the input; empty if the name is unused
  std::string fingerprint;
  StackOutcome outcome;  ///< still pending if that run died
};

/// The sole right to an output's name.
class Claim {
 public:
  Claim(std::filesystem::path folder, std::string name, Descriptor locked);
  Claim(Claim&&) = default;
  ~Claim();

  std::filesystem::path path(std::string_view extension) const;
  /// Empty if it is unused or damaged.
  Record read() const;
  void write(const Record& record) const;

  /// Outputs are made in a folder of the claim's own, so that what a killed run left can be told from work in progress.
  std::filesystem::path draft_path(std::string_view extension) const;
  void publish(std::string_view extension) const;
  /// A message about the drafts, as one about the outputs.
  std::string without_drafts(std::string message) const;

 private:
  std::filesystem::path drafts() const;

  std::filesystem::path folder_;
  std::string name_;
  Descriptor locked_;
};

class Ledger {
 public:
  /// Makes the folder, and clears away the drafts of dead runs. Throws if it cannot be written, or if it is to be
  /// `shared` between processes and its file system has no locks.
  Ledger(std::filesystem::path folder, bool shared);

  /// Empty if another thread or process holds it.
  std::optional<Claim> try_claim(const std::string& name) const;
  Claim claim(const std::string& name, const std::stop_token& stop) const;
  bool has_record(const std::string& name) const;
  const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
  bool shared_;
};

/// Whether a batch or a watch has written into this folder.
bool has_ledger(const std::filesystem::path& folder);

}  // namespace fpmkit
