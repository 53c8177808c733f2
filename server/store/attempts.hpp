#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/job.hpp"
#include "core/model/run.hpp"

namespace archgrid {

class Connection;

/// An attempt with what only the server and its agent may know.
struct LeasedAttempt : Attempt {
  std::string lease;
  std::string claim_id;
  std::optional<Arch> gpu;
  bool reported = false;
  std::optional<std::int64_t> token_id;  // of the claim
  bool has_lapsed = false;  // its agent fell silent and its cell is queued, but nobody else has taken that yet
  JobKind job = JobKind::whole;

  bool is_open() const { return !finished_at_ms; }
};

/// What a claim has got of a cell.
struct Grant {
  std::int64_t cell_id = 0;
  JobKind job = JobKind::whole;
  std::optional<Arch> gpu;
  std::string host;
  std::string claim_id;
  std::optional<std::int64_t> token_id;
};

/// It starts at once, except for the tests of a whole job, which are only reserved. Returns its id.
std::int64_t insert_attempt(Connection& connection, const Grant& grant, Phase phase);

void start_reserved_tests(Connection& connection, std::int64_t cell_id);

/// On its agent's word.
void close_attempt(Connection& connection, std::int64_t id, const Outcome& outcome);

/// Closes the cell's started attempts on the server's word, and drops its reserved ones. True if it closed any.
bool abandon_attempts(Connection& connection, std::int64_t cell_id, const Outcome& outcome);

std::optional<LeasedAttempt> find_attempt(Connection& connection, const std::string& lease);
std::optional<Attempt> find_attempt_by_id(Connection& connection, std::int64_t id);

/// All oldest first.
std::vector<LeasedAttempt> attempts_of_cell(Connection& connection, std::int64_t cell_id);
std::vector<LeasedAttempt> attempts_of_claim(Connection& connection, const std::string& claim_id);
std::vector<LeasedAttempt> running_attempts(Connection& connection, bool local);  // with those that have lapsed

struct AttemptTime {
  std::string host;
  Phase phase = Phase::build;
  bool has_card = false;
  std::int64_t started_at_ms = 0;
  std::int64_t finished_at_ms = 0;
};

/// Of the run's attempts that have ended, in the order of their starts.
std::vector<AttemptTime> attempt_times(Connection& connection, std::int64_t run_id);

void set_lasting_warning(Connection& connection, std::int64_t id, const std::string& warning);
Strings lasting_warnings(Connection& connection, std::int64_t cell_id);

/// How many of the cell's attempts have ended in `error`.
int count_errors(Connection& connection, std::int64_t cell_id);

}  // namespace archgrid
