#include "server/store/backup.hpp"

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "server/store/connection.hpp"
#include "server/store/database.hpp"

namespace archgrid {
namespace {

void copy_database(Connection& source, const fs::path& target) {
  const auto folder = fs::absolute(target).parent_path();
  const TemporaryFolder drafts(folder);
  const auto draft = drafts.path() / "draft";
  source.execute("VACUUM INTO ?", draft.string());
  fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write);
  flush_to_disk(draft);
  fs::rename(draft, target);
  flush_to_disk(folder);
}

}  // namespace

void back_up(const fs::path& data_folder, const fs::path& backup) {
  require_database(data_folder);
  if (fs::exists(backup)) throw InputError(formatted("{} exists; name a new file", backup.string()));
  Connection source(database_file(data_folder), SQLite::OPEN_READWRITE);
  copy_database(source, backup);
}

void restore(const fs::path& backup, const fs::path& data_folder) {
  const auto target = database_file(data_folder);
  // SQLite would apply a log that was left behind to the restored file.
  for (const auto& file : {target.string(), target.string() + "-wal"}) {
    if (fs::exists(file)) throw InputError(formatted("{} exists; stop the server, and move it away first", file));
  }
  std::optional<Connection> source;
  try {
    source.emplace(backup, SQLite::OPEN_READONLY);
    source->integer("SELECT count(*) FROM latest_cells");
    const auto finding =
        source->first([](const Rows& row) { return row.text("integrity_check"); }, "PRAGMA integrity_check(1)");
    if (finding != "ok") throw SQLite::Exception(finding.value());
  } catch (const SQLite::Exception& error) {
    throw InputError(formatted("{} is not a whole backup of archgrid: {}", backup.string(), error.what()));
  }
  make_private_folder(data_folder);
  copy_database(*source, target);
  hand_to_owner_of(data_folder, target);
}

}  // namespace archgrid
