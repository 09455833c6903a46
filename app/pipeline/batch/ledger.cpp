#include "app/pipeline/batch/ledger.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <thread>

#include "app/pipeline/batch/fingerprint.hpp"
#include "app/pipeline/batch/outcome_text.hpp"
#include "io/output_file.hpp"
#include "reconstruction/core/text.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_record_bytes = 1 << 16;
constexpr std::chrono::milliseconds retry_interval{20};

/// Names that differ only in case share one, as they would share a file on some disks.
fs::path record_path(const fs::path& folder, const std::string& name) {
  return folder / ".fpmkit" / "records" / lower_case(name);
}

fs::path all_drafts(const fs::path& folder) { return folder / ".fpmkit" / "drafts"; }

void make_folder(const fs::path& path, const fs::path& named) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail_to_write(named, error.value());
}

}  // namespace

Claim::Claim(fs::path folder, std::string name, Descriptor locked)
    : folder_(std::move(folder)), name_(std::move(name)), locked_(std::move(locked)) {}

Claim::~Claim() {
  std::error_code ignored;
  if (locked_.get() >= 0) fs::remove_all(drafts(), ignored);
}

fs::path Claim::path(std::string_view extension) const { return folder_ / (name_ + std::string(extension)); }

fs::path Claim::drafts() const { return all_drafts(folder_) / name_; }

Record Claim::read() const {
  std::string text(most_record_bytes, '\0');
  text.resize(std::max<ssize_t>(::pread(locked_.get(), text.data(), text.size(), 0), 0));
  return parse_record(text);
}

void Claim::write(const Record& record) const {
  const std::string text = format_record(record);
  if (const int code = write_at(locked_, 0, std::as_bytes(std::span(text)))) fail_to_write(folder_, code);
  if (::ftruncate(locked_.get(), std::ssize(text)) != 0) fail_to_write(folder_, errno);
}

fs::path Claim::draft_path(std::string_view extension) const {
  make_folder(drafts(), path(extension));
  return drafts() / path(extension).filename();
}

void Claim::publish(std::string_view extension) const {
  const fs::path destination = path(extension);
  if (::rename((drafts() / destination.filename()).c_str(), destination.c_str()) != 0)
    fail_to_write(destination, errno);
}

std::string Claim::without_drafts(std::string message) const {
  const std::string hidden = drafts() / "";
  const std::size_t place = message.find(hidden);
  return place == std::string::npos ? message : message.replace(place, hidden.size(), folder_ / "");
}

Ledger::Ledger(fs::path folder, bool shared) : folder_(std::move(folder)), shared_(shared) {
  std::error_code error;
  if (folder_.empty() || (fs::exists(folder_, error) && !fs::is_directory(folder_, error)))
    throw Error(fmt::format("the output \"{}\" is not a folder; give a folder's name", folder_.string()));
  make_folder(record_path(folder_, "").parent_path(), folder_);
  make_folder(all_drafts(folder_), folder_);
  if (::eaccess(folder_.c_str(), W_OK) != 0) fail_to_write(folder_, errno);
  // Letting go of a claim removes its drafts.
  for (const fs::directory_entry& drafts : fs::directory_iterator(all_drafts(folder_), error))
    try_claim(drafts.path().filename());
}

std::optional<Claim> Ledger::try_claim(const std::string& name) const {
  Descriptor file(::open(record_path(folder_, name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666));
  if (file.get() < 0) fail_to_write(folder_, errno);
  if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return std::nullopt;
    if (shared_) {
      throw Error(fmt::format("cannot lock files in {} ({}), so processes cannot share the work; choose another disk",
                              folder_.string(), errno_text(errno)));
    }
  }
  return Claim(folder_, name, std::move(file));
}

Claim Ledger::claim(const std::string& name, const std::stop_token& stop) const {
  for (; !stop.stop_requested(); std::this_thread::sleep_for(retry_interval)) {
    if (std::optional<Claim> claim = try_claim(name)) return std::move(*claim);
  }
  throw Cancelled();
}

bool Ledger::has_record(const std::string& name) const { return stamp_of(record_path(folder_, name)).bytes > 0; }

bool has_ledger(const fs::path& folder) { return stamp_of(all_drafts(folder)).bytes >= 0; }

}  // namespace fpmkit
