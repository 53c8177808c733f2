#include "agent/spool/spool_entry.hpp"

#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/base/waiting.hpp"
#include "core/model/messages.hpp"

namespace archgrid {
namespace {

fs::path result_file(const fs::path& folder, Phase phase) { return folder / (name_of(phase) + ".json"); }

template <typename Write>
void try_to_store(const Write& write) {
  try {
    write();
  } catch (const std::runtime_error& error) {
    log_warning(formatted("{}; until it is delivered, this result will not outlast the agent", error.what()));
  }
}

}  // namespace

std::shared_ptr<SpoolEntry> SpoolEntry::create(const fs::path& folder, const Assignment& assignment) {
  try_to_store([&] {
    make_private_folder(folder);
    write_durable_file(folder / "assignment.json", encode(assignment));
    flush_to_disk(folder.parent_path());
  });
  return std::make_shared<SpoolEntry>(folder, assignment);
}

std::shared_ptr<SpoolEntry> SpoolEntry::recover(const fs::path& folder, const AttemptResult& interruption,
                                                bool resumes) {
  auto entry = std::make_shared<SpoolEntry>(folder, decode<Assignment>(read_file(folder / "assignment.json")));
  for (const auto phase : {Phase::build, Phase::test}) {
    if (const auto file = result_file(folder, phase); fs::exists(file)) {
      entry->part(phase).result = std::make_shared<AttemptResult>(decode<AttemptResult>(read_file(file)));
    } else if (entry->lease(phase) && !entry->has_last_result() && !(resumes && fs::exists(entry->checkpoint_file()))) {
      entry->set_result(phase, interruption);
    }
  }
  return entry;
}

SpoolEntry::SpoolEntry(fs::path folder, Assignment assignment)
    : folder_(std::move(folder)),
      assignment_(std::move(assignment)),
      build_{SpooledLog(folder_ / "build.log")},
      test_{SpooledLog(folder_ / "test.log")} {}

std::int64_t SpoolEntry::log_bytes(Phase phase) const {
  const std::lock_guard lock(mutex_);
  return part(phase).log.size();
}

void SpoolEntry::append_log(Phase phase, std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  part(phase).log.append(bytes);
}

void SpoolEntry::set_waiting(const std::string& waiting) {
  const std::lock_guard lock(mutex_);
  waiting_ = waiting;
  ++revision_;
  revised_.notify_all();
}

void SpoolEntry::set_result(Phase phase, AttemptResult result) {
  const std::lock_guard lock(mutex_);
  if (is_discarded_) return;
  waiting_.clear();
  part(phase).log.close();
  try_to_store([&] { write_durable_file(result_file(folder_, phase), encode(result)); });
  part(phase).result = std::make_shared<AttemptResult>(std::move(result));
  ++revision_;
  revised_.notify_all();
}

bool SpoolEntry::has_yet_to_build() const {
  const std::lock_guard lock(mutex_);
  return lease(Phase::build) && !build_.result;
}

bool SpoolEntry::goes_on_to_tests() const {
  const std::lock_guard lock(mutex_);
  return are_tests_due();
}

bool SpoolEntry::are_tests_due() const {
  const bool is_built = !lease(Phase::build) || (build_.result && build_.result->outcome.state == CellState::built);
  return is_built && lease(Phase::test);
}

bool SpoolEntry::has_last_result() const {
  const std::lock_guard lock(mutex_);
  return test_.result || (build_.result && !are_tests_due());
}

SpoolEntry::News SpoolEntry::await_news(Phase phase, std::int64_t seen, const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  revised_.wait_for(lock, stop, Milliseconds(300), [&] { return revision_ > seen; });
  return {revision_, part(phase).log.size(), part(phase).result ? "" : waiting_, part(phase).result};
}

std::string SpoolEntry::read_log(Phase phase, std::int64_t offset) const {
  const std::lock_guard lock(mutex_);
  return part(phase).log.read(offset, max_log_chunk_bytes);
}

void SpoolEntry::discard() {
  if (const std::lock_guard lock(mutex_); !std::exchange(is_discarded_, true)) {
    // Without this file the rest means nothing, should the agent die now.
    std::error_code ignored;
    fs::remove(folder_ / "assignment.json", ignored);
    fs::remove_all(folder_, ignored);
  }
  ended_.request_stop();
}

}  // namespace archgrid
