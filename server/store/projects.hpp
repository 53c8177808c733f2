#pragma once

#include <optional>
#include <vector>

#include "core/base/names.hpp"
#include "core/model/run.hpp"

namespace archgrid {

class Connection;

/// Returns the id of the project with this repository, name and matrix file. `is_private` counts only for a new one,
/// which is also private if another of that repository and name is.
std::int64_t ensure_project(Connection& connection, const Project& project);

/// One for each matrix file, oldest first.
std::vector<Project> projects_named(Connection& connection, const std::string& repository, const std::string& name);

std::vector<Project> list_projects(Connection& connection);

ARCHGRID_ENUM(Subject, project, run, cell, attempt);

/// The project that something belongs to.
std::optional<Project> find_project_of(Connection& connection, Subject subject, std::int64_t id);

/// Grows with each change of the project's runs, of any trouble, and of any project's privacy.
std::int64_t project_revision(Connection& connection, std::int64_t id);

bool has_private_project(Connection& connection);
void set_project_privacy(Connection& connection, std::int64_t id, bool is_private);

}  // namespace archgrid
