#include "server/store/notices.hpp"

#include "core/base/digest.hpp"
#include "core/base/terminal_text.hpp"
#include "core/base/waiting.hpp"
#include "server/store/connection.hpp"

namespace archgrid {
namespace {

Notice read_notice(const Rows& row) {
  return {.kind = from_name<NoticeKind>(row.text("kind")),
          .subject = NoticeSubject{row.optional_integer("project_id"), row.text("repository"), row.text("matrix_path"),
                                   row.text("ref"), row.text("host"), row.text("rule_key")},
          .title = row.text("title"),
          .body = row.text("body"),
          .path = row.text("path"),
          .id = row.integer("id"),
          .token = row.text("token"),
          .is_open = !row.is_null("trouble"),
          .created_at_ms = row.integer("created_at_ms"),
          .updated_at_ms = row.integer("updated_at_ms")};
}

std::string tidy_title(const Notice& notice) {
  return shortened(join(split(plain_text(notice.title), "\n\t"), " "), 300);
}
std::string tidy_body(const Notice& notice) { return shortened(trim(plain_text(notice.body)), 16'000); }

}  // namespace

std::int64_t insert_notice(Connection& connection, const Notice& notice, const std::optional<std::string>& trouble) {
  const auto& subject = notice.subject;
  const auto now = unix_time_ms();
  return connection.insert(R"(
      INSERT INTO notices (token, kind, project_id, repository, matrix_path, ref, rule_key, host, title, body, path,
                           trouble, created_at_ms, updated_at_ms)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
                           random_hex(16), notice.kind, subject.project_id, subject.repository, subject.matrix_path,
                           subject.ref, subject.rule_key, subject.host, tidy_title(notice), tidy_body(notice),
                           notice.path, trouble, now, now);
}

std::optional<Notice> find_notice(Connection& connection, std::int64_t id) {
  return connection.first(read_notice, "SELECT * FROM notices WHERE id = ?", id);
}

void rewrite_notice(Connection& connection, const Notice& notice) {
  connection.execute(
      "UPDATE notices SET title = ?1, body = ?2, updated_at_ms = ?3 WHERE id = ?4 AND (title, body) != (?1, ?2)",
      tidy_title(notice), tidy_body(notice), unix_time_ms(), notice.id);
}

std::vector<Notice> notices_of_project(Connection& connection, const Project& project, std::int64_t limit) {
  return connection.all(read_notice, R"(
      SELECT * FROM notices WHERE project_id = ? OR (project_id IS NULL AND repository = ? AND matrix_path = ?)
      ORDER BY id DESC LIMIT ?)",
                        project.id, project.repository, project.matrix_path, limit);
}

std::map<std::string, Notice> open_troubles(Connection& connection) {
  std::map<std::string, Notice> troubles;
  for (auto rows = connection.query("SELECT * FROM notices WHERE trouble IS NOT NULL"); rows.next();)
    troubles[rows.text("trouble")] = read_notice(rows);
  return troubles;
}

std::optional<Notice> find_trouble(Connection& connection, const std::string& key) {
  return connection.first(read_notice, "SELECT * FROM notices WHERE trouble = ?", key);
}

void close_trouble(Connection& connection, const std::string& key) {
  connection.execute("UPDATE notices SET trouble = NULL WHERE trouble = ?", key);
}

void hold_for_bisection(Connection& connection, std::int64_t id, std::int64_t bisection_id, std::int64_t until_ms) {
  connection.execute("UPDATE notices SET bisection_id = ?, held_until_ms = ? WHERE id = ?", bisection_id, until_ms, id);
}

void release_notice(Connection& connection, std::int64_t id) {
  connection.execute("UPDATE notices SET held_until_ms = 0 WHERE id = ?", id);
}

void release_notices_of_branch(Connection& connection, std::int64_t project_id, const std::string& ref) {
  connection.execute("UPDATE notices SET held_until_ms = 0 WHERE NOT is_routed AND project_id = ? AND ref = ?",
                     project_id, ref);
}

std::vector<Notice> notices_awaiting(Connection& connection, std::int64_t bisection_id) {
  return connection.all(read_notice, "SELECT * FROM notices WHERE NOT is_routed AND bisection_id = ?", bisection_id);
}

std::vector<Notice> notices_to_route(Connection& connection) {
  return connection.all(read_notice, "SELECT * FROM notices WHERE NOT is_routed AND held_until_ms <= ? ORDER BY id",
                        unix_time_ms());
}

void note_routed(Connection& connection, std::int64_t id) {
  connection.execute("UPDATE notices SET is_routed = 1 WHERE id = ?", id);
}

bool remove_old_notices(Connection& connection, std::int64_t before_ms) {
  connection.execute(R"(
      DELETE FROM notices WHERE created_at_ms < ? AND is_routed AND trouble IS NULL
        AND id NOT IN (SELECT notice_id FROM told_failures UNION SELECT notice_id FROM deliveries WHERE state = 'pending'))",
                     before_ms);
  return false;
}

}  // namespace archgrid
