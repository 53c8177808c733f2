#pragma once

#include <ostream>

#include "client/api_client.hpp"
#include "core/model/run.hpp"

namespace archgrid {

// What a job on GitHub Actions shows of a run. Outside one, neither function does anything.
// `pages` is the server's URL, or empty if it ends with the command.

/// Sets the outputs `run-id` and `url` at once, so that a cancelled job has them too.
void report_start_to_job(const Run& run, const std::string& pages);

/// Sets the output `verdict`, adds the job summary, and prints annotations.
void report_end_to_job(const Run& run, const ServerAccess& server, const std::string& pages, std::ostream& console);

}  // namespace archgrid
