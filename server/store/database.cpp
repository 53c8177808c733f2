#include "server/store/database.hpp"

#include <SQLiteCpp/Exception.h>

#include "core/base/embedded.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "server/store/connection.hpp"

namespace archgrid {

namespace {

/// PRAGMA user_version counts the files of migrations/ that have been applied.
void migrate(Connection& connection, const fs::path& file) {
  const auto migrations = embedded_files_under("server/store/migrations/");
  connection.run_script("BEGIN IMMEDIATE");
  const auto applied = connection.integer("PRAGMA user_version").value_or(0);
  if (applied > std::ssize(migrations)) {
    throw InputError(formatted("{} was made by a newer release of archgrid (schema {}; this one knows {})",
                               file.string(), applied, migrations.size()));
  }
  std::int64_t number = 0;
  for (const auto& [name, sql] : migrations) {
    if (++number > applied) connection.run_script(formatted("{}\nPRAGMA user_version = {};", sql, number));
  }
  connection.run_script("COMMIT");
}

bool is_damage(const SQLite::Exception& error) {
  return error.getErrorCode() == SQLITE_CORRUPT || error.getErrorCode() == SQLITE_NOTADB;
}

[[noreturn]] void refuse_as_damaged(const fs::path& file, const std::string& finding) {
  throw InputError(formatted("the database {} is damaged ({}); move it away, and restore a backup", file.string(),
                             shortened(join(split(finding, "\n"), " "), 200)));
}

[[noreturn]] void refuse_to_open(const fs::path& file, const SQLite::Exception& error) {
  if (is_damage(error)) refuse_as_damaged(file, error.what());
  std::error_code ignored;
  // That is no mistake of the user's, so a service manager should try again.
  if (error.getErrorCode() == SQLITE_FULL || fs::space(file.parent_path(), ignored).available < 1 << 20)
    throw std::runtime_error(formatted("cannot open the database {}: its disk is full", file.string()));
  throw InputError(formatted("cannot open the database {}: {}", file.string(), error.what()));
}

/// Call while handling an exception. Puts SQLite's faults in words that make sense to a client.
std::exception_ptr explained_failure() {
  try {
    throw;
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_FULL)
      return std::make_exception_ptr(std::runtime_error("the server's disk is full"));
    if (is_damage(error))
      return std::make_exception_ptr(std::runtime_error("the server's database is damaged; restore a backup"));
    return std::current_exception();
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

void check_database(const fs::path& data_folder) {
  const auto file = database_file(data_folder);
  if (!fs::exists(file)) return;
  try {
    const auto finding = Connection(file, SQLite::OPEN_READWRITE)
                             .first([](const Rows& row) { return row.text("quick_check"); }, "PRAGMA quick_check(1)");
    if (finding != "ok") refuse_as_damaged(file, finding.value());
  } catch (const SQLite::Exception& error) {
    refuse_to_open(file, error);
  }
}

void require_database(const fs::path& data_folder) {
  std::error_code error;
  if (fs::exists(database_file(data_folder), error)) return;
  throw InputError(error ? formatted("cannot read {}: {}", data_folder.string(), error.message())
                         : formatted("{} holds no archgrid database", data_folder.string()));
}

std::int64_t version_of_others(Connection& connection) { return connection.integer("PRAGMA data_version").value(); }

Database::Database(const fs::path& data_folder) : file_(database_file(data_folder)) {
  make_private_folder(data_folder);
  try {
    writer_ = std::make_unique<Connection>(file_, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    {
      // Two processes that turn on WAL at once can fail without waiting.
      const auto setup_lock = lock_file(data_folder / "setup.lock");
      writer_->run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;");
    }
    migrate(*writer_, file_);
  } catch (const SQLite::Exception& error) {
    refuse_to_open(file_, error);
  }
}

Database::~Database() {
  watcher_.reset();
  idle_readers_.clear();
}

std::int64_t Database::version() {
  const std::lock_guard lock(watcher_mutex_);
  if (!watcher_) watcher_ = std::make_unique<Connection>(file_, SQLite::OPEN_READONLY);
  return version_of_others(*watcher_);
}

void Database::run_read(const Work& work) {
  std::unique_ptr<Connection> reader;
  if (const std::lock_guard lock(mutex_); !idle_readers_.empty()) {
    reader = std::move(idle_readers_.back());
    idle_readers_.pop_back();
  }
  if (!reader) reader = std::make_unique<Connection>(file_, SQLite::OPEN_READONLY);
  reader->execute("BEGIN");
  work(*reader);  // on an exception, closing the connection ends the transaction
  reader->execute("COMMIT");
  const std::lock_guard lock(mutex_);
  idle_readers_.push_back(std::move(reader));
}

void Database::run_write(const Work& work) {
  PendingWrite own{work};
  std::unique_lock lock(mutex_);
  pending_.push_back(&own);
  group_done_.wait(lock, [&] { return own.is_done || !is_committing_; });
  if (!own.is_done) {
    // This thread is the one writer now, for everyone who queued during the last commit.
    const auto group = std::exchange(pending_, {});
    is_committing_ = true;
    lock.unlock();
    commit_group(group);
    lock.lock();
    is_committing_ = false;
    for (auto* write : group) write->is_done = true;
    group_done_.notify_all();
  }
  if (own.error) std::rethrow_exception(own.error);
}

void Database::commit_group(const std::vector<PendingWrite*>& group) {
  try {
    writer_->execute("BEGIN IMMEDIATE");
    for (auto* write : group) {
      writer_->execute("SAVEPOINT job");
      try {
        write->work(*writer_);
      } catch (...) {
        if (!writer_->is_in_transaction()) throw;  // SQLite has undone the whole group
        write->error = explained_failure();
        writer_->execute("ROLLBACK TO job");
      }
      writer_->execute("RELEASE job");
    }
    writer_->execute("COMMIT");
  } catch (const std::exception&) {
    // A job's own refusal may rest on what another wrote, so it is void too.
    for (auto* write : group) write->error = explained_failure();
    writer_->roll_back();
  }
}

}  // namespace archgrid
