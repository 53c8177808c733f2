#pragma once

#include "core/model/notice.hpp"
#include "server/base/settings.hpp"

namespace archgrid {

class Connection;

// A trouble is told once when it starts, and once when it ends. Its key says what it is about.

/// If the trouble lasts already, only its text changes.
void raise_trouble(Connection& connection, const std::string& key, Notice notice);

/// Does nothing unless the trouble lasts.
void end_trouble(Connection& connection, const std::string& key, const std::string& title, const std::string& body);

void raise_bad_matrix(Connection& connection, const RepositoryRule& rule, const std::string& ref,
                      const std::string& commit, const std::string& problem);
void end_bad_matrix(Connection& connection, const RepositoryRule& rule, const std::string& ref,
                    const std::string& commit);
/// For a branch that is gone.
void forget_bad_matrix(Connection& connection, const RepositoryRule& rule, const std::string& ref);

void raise_unreadable_repository(Connection& connection, const RepositoryRule& rule, const std::string& problem);
void end_unreadable_repository(Connection& connection, const RepositoryRule& rule);

void forget_troubles_of_removed_rules(Connection& connection, const ServerSettings& settings);

}  // namespace archgrid
