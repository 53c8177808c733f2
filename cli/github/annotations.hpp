#pragma once

#include "client/api_client.hpp"
#include "core/model/run.hpp"

namespace archgrid {

/// Workflow commands, one to a line, that mark a run's unexpected failures in the source. They keep to what GitHub
/// shows of one step: ten errors, of 4,096 characters each.
std::string annotations_of(const Run& run, ApiClient& api);

}  // namespace archgrid
