#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace archgrid {

class Connection;

struct StoredReport {
  std::optional<std::int64_t> run_id;  // until an admin removes it
};

std::optional<StoredReport> find_stored_report(Connection& connection, const std::string& id);
void insert_report(Connection& connection, const std::string& id, std::int64_t run_id);
bool is_report(Connection& connection, std::int64_t run_id);
void delete_run(Connection& connection, std::int64_t run_id);

/// The newest contributed result for each combination, kind of card, driver and state; newest first, and at most 200.
/// An empty `ref` stands for all.
std::vector<std::int64_t> contributed_cells(Connection& connection, std::int64_t project_id, const std::string& ref);

}  // namespace archgrid
