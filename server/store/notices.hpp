#pragma once

#include "core/model/notice.hpp"
#include "core/model/run.hpp"

namespace archgrid {

class Connection;

/// Tidies its text, and returns its id. With a `trouble`, it is open until `close_trouble` names that key.
std::int64_t insert_notice(Connection& connection, const Notice& notice,
                           const std::optional<std::string>& trouble = {});
std::optional<Notice> find_notice(Connection& connection, std::int64_t id);
void rewrite_notice(Connection& connection, const Notice& notice);

/// Newest first. A project's are also those of its repository's file that no run has come of.
std::vector<Notice> notices_of_project(Connection& connection, const Project& project, std::int64_t limit);

/// By key.
std::map<std::string, Notice> open_troubles(Connection& connection);
std::optional<Notice> find_trouble(Connection& connection, const std::string& key);
void close_trouble(Connection& connection, const std::string& key);

/// Keeps it from being sent until that time, or `release_notice`.
void hold_for_bisection(Connection& connection, std::int64_t id, std::int64_t bisection_id, std::int64_t until_ms);
void release_notice(Connection& connection, std::int64_t id);
void release_notices_of_branch(Connection& connection, std::int64_t project_id, const std::string& ref);
/// Those that have not gone out without its answer.
std::vector<Notice> notices_awaiting(Connection& connection, std::int64_t bisection_id);

/// Those that are no longer held, and have no deliveries yet; oldest first.
std::vector<Notice> notices_to_route(Connection& connection);
void note_routed(Connection& connection, std::int64_t id);

/// Keeps those that are open, unsent or about a failure that lasts. False, as none is left.
bool remove_old_notices(Connection& connection, std::int64_t before_ms);

}  // namespace archgrid
