#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/base/files.hpp"

namespace archgrid {

class Connection;

inline fs::path database_file(const fs::path& data_folder) { return data_folder / "archgrid.sqlite"; }

/// Throws InputError if the folder has none, as when its name is mistyped.
void require_database(const fs::path& data_folder);

/// Reads all of the folder's database, if it has one. Throws InputError if that is damaged.
void check_database(const fs::path& data_folder);

/// Changes when another connection has changed the database. For the writer, that is another process.
std::int64_t version_of_others(Connection& connection);

/// The data folder's SQLite file, created and migrated on opening. Safe for many threads, and beside other processes.
class Database {
 public:
  explicit Database(const fs::path& data_folder);
  ~Database();

  /// Sees one consistent snapshot, and never waits for a write.
  template <typename Job>
  auto read(Job job) {
    return call(&Database::run_read, job);
  }

  /// All or nothing, and on disk when it returns. Jobs that arrive together share one commit.
  template <typename Job>
  auto write(Job job) {
    return call(&Database::run_write, job);
  }

  /// Changes with each write that changes something, whichever process makes it.
  std::int64_t version();

 private:
  using Work = std::function<void(Connection&)>;

  struct PendingWrite {
    const Work& work;
    std::exception_ptr error;
    bool is_done = false;
  };

  template <typename Job, typename Result = std::invoke_result_t<Job, Connection&>>
  Result call(void (Database::*run)(const Work&), const Job& job) {
    if constexpr (std::is_void_v<Result>) {
      (this->*run)(job);
    } else {
      std::optional<Result> result;
      (this->*run)([&](Connection& connection) { result.emplace(job(connection)); });
      return std::move(*result);
    }
  }

  void run_read(const Work& work);
  void run_write(const Work& work);
  void commit_group(const std::vector<PendingWrite*>& group);

  fs::path file_;
  std::unique_ptr<Connection> writer_;
  std::mutex mutex_;
  std::condition_variable group_done_;
  std::vector<PendingWrite*> pending_;
  bool is_committing_ = false;
  std::vector<std::unique_ptr<Connection>> idle_readers_;
  std::mutex watcher_mutex_;
  std::unique_ptr<Connection> watcher_;  // SQLite's versions compare only within one connection
};

}  // namespace archgrid
