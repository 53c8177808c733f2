#include "server/store/commits.hpp"

#include "core/base/errors.hpp"
#include "core/base/terminal_text.hpp"
#include "core/model/source.hpp"
#include "server/store/connection.hpp"

namespace archgrid {

void insert_commits(Connection& connection, std::int64_t project_id, const std::vector<Commit>& commits) {
  const auto tidied = [](const std::string& text) {
    return shortened(join(split(plain_text(text), "\n\t"), " "), max_commit_text_bytes);
  };
  for (const auto& commit : commits) {
    if (!is_commit_id(commit.id) || !std::ranges::all_of(commit.parents, is_commit_id))
      throw InputError("commits: expected full commit ids");
    connection.execute("INSERT OR IGNORE INTO commits VALUES (?, ?, ?, ?, ?)", project_id, commit.id,
                       encode(commit.parents), tidied(commit.subject), tidied(commit.author));
  }
}

Commit find_commit(Connection& connection, std::int64_t project_id, const std::string& id) {
  const auto read_commit = [&](const Rows& row) {
    return Commit{id, decode<Strings>(row.text("parents")), row.text("subject"), row.text("author")};
  };
  return connection.first(read_commit, "SELECT * FROM commits WHERE project_id = ? AND id = ?", project_id, id)
      .value_or(Commit{id});
}

bool has_commit(Connection& connection, std::int64_t project_id, const std::string& id) {
  return connection.integer("SELECT 1 FROM commits WHERE project_id = ? AND id = ?", project_id, id).has_value();
}

Strings latest_listed_commits(Connection& connection, std::int64_t project_id) {
  return connection.all([](const Rows& row) { return row.text("id"); }, R"(
      SELECT id FROM commits WHERE project_id = ?1
        AND id IN (SELECT source ->> 'digest' FROM runs WHERE project_id = ?1 ORDER BY id DESC LIMIT 100))",
                        project_id);
}

ParentsOf load_parents(Connection& connection, std::int64_t project_id) {
  ParentsOf parents;
  for (auto rows = connection.query("SELECT id, parents FROM commits WHERE project_id = ?", project_id); rows.next();)
    parents[rows.text("id")] = decode<Strings>(rows.text("parents"));
  return parents;
}

}  // namespace archgrid
