#pragma once

#include <vector>

#include "core/model/notice.hpp"
#include "core/model/run.hpp"
#include "server/http/message.hpp"

namespace archgrid {

class Connection;

/// A project's page, with `troubles` at its top.
Response render_matrix(Connection& connection, const Project& project, const std::vector<Notice>& troubles,
                       const Request& request);

}  // namespace archgrid
