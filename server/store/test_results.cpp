#include "server/store/test_results.hpp"

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "server/store/connection.hpp"

namespace archgrid {
namespace {

const std::string select_tests =
    "SELECT name, status, duration_ms, message, cause, ran_kernel FROM test_results JOIN test_names ON id = "
    "test_name_id ";

std::string last_attempt_of(std::string_view cell_id) {
  return formatted("(SELECT max(id) FROM attempts WHERE cell_id = {})", cell_id);
}

TestResult read_test(const Rows& row) {
  return {row.text("name"),
          static_cast<TestStatus>(row.integer("status")),
          row.integer("duration_ms"),
          row.text("message"),
          row.optional_name<Cause>("cause"),
          row.is_null("ran_kernel") ? std::nullopt : std::optional(row.flag("ran_kernel"))};
}

std::string read_name(const Rows& row) { return row.text("name"); }

}  // namespace

void insert_test_results(Connection& connection, std::int64_t attempt_id, const std::vector<TestResult>& tests) {
  for (const auto& test : tests) {
    auto name_id = connection.integer("SELECT id FROM test_names WHERE name = ?", test.name);
    if (!name_id) name_id = connection.insert("INSERT INTO test_names (name) VALUES (?)", test.name);
    const int inserted = connection.execute(
        R"(INSERT OR IGNORE INTO test_results (attempt_id, test_name_id, status, duration_ms, cause, message, ran_kernel)
           VALUES (?, ?, ?, ?, ?, nullif(?, ''), ?))",
        attempt_id, name_id, static_cast<std::int64_t>(test.status), test.duration_ms, test.cause, test.message,
        test.ran_kernel);
    if (inserted == 0) throw InputError(formatted("tests: two are named '{}'", shortened(test.name, 200)));
  }
}

std::vector<TestResult> list_test_results(Connection& connection, std::int64_t cell_id, std::int64_t offset,
                                          std::int64_t limit) {
  return connection.all(
      read_test,
      select_tests + formatted("WHERE attempt_id = {} ORDER BY status, name LIMIT ? OFFSET ?", last_attempt_of("?")),
      cell_id, limit, offset);
}

std::optional<TestResult> find_test_result(Connection& connection, std::int64_t cell_id, const std::string& name) {
  return connection.first(
      read_test, select_tests + formatted("WHERE attempt_id = {} AND name = ?", last_attempt_of("?")), cell_id, name);
}

Strings list_test_names(Connection& connection, const std::vector<std::int64_t>& cell_ids, std::int64_t offset,
                        std::int64_t limit) {
  return connection.all(read_name,
                        formatted(R"(
      SELECT name FROM (SELECT test_name_id, min(status) AS worst FROM test_results
                        WHERE attempt_id IN (SELECT {} FROM json_each(?) AS listed) GROUP BY test_name_id)
      JOIN test_names ON id = test_name_id ORDER BY worst, name LIMIT ? OFFSET ?)",
                                  last_attempt_of("listed.value")),
                        encode(cell_ids), limit, offset);
}

Strings tests_failing_only_in(Connection& connection, std::int64_t cell_id, std::int64_t other_cell_id) {
  return connection.all(read_name,
                        formatted(R"(
      SELECT name FROM test_results AS own JOIN test_results AS other USING (test_name_id)
      JOIN test_names ON id = test_name_id
      WHERE own.attempt_id = {} AND other.attempt_id = {} AND own.status <= ?3 AND other.status IN (?4, ?5)
      ORDER BY name LIMIT 10)",
                                  last_attempt_of("?1"), last_attempt_of("?2")),
                        cell_id, other_cell_id, static_cast<std::int64_t>(TestStatus::failed),
                        static_cast<std::int64_t>(TestStatus::flaky), static_cast<std::int64_t>(TestStatus::passed));
}

}  // namespace archgrid
