#include "agent/jobs/host_faults.hpp"

#include "core/base/format.hpp"

namespace archgrid {

std::optional<AttemptResult> host_fault_behind(const Outcome& ending, const HostTrouble& trouble,
                                               const AgentSettings& settings) {
  if (trouble.disk_excess != DiskExcess::none) {
    const bool is_alone = trouble.disk_excess == DiskExcess::alone;
    const auto reason = formatted("the cell{} more than the {:g} GiB of disk that {} lends",
                                  is_alone ? " needs" : " and those beside it need",
                                  static_cast<double>(settings.disk_bytes) / (1 << 30), settings.name);
    constexpr auto fix = "Make the build smaller, or ask the host's owner to raise --disk.";
    return AttemptResult{.outcome = Outcome{.state = CellState::error, .reason = reason, .fix = fix},
                         .may_retry = !is_alone};
  }
  const bool is_good = ending.rehearsal ? ending.rehearsal->outcome == RehearsalOutcome::passed
                                        : ending.state == CellState::built || ending.state == CellState::passed;
  if (is_good) return std::nullopt;
  if (trouble.was_stopped)
    return AttemptResult{Outcome{CellState::error, formatted("the agent on {} was stopped", settings.name)}};

  // A compiler that finds the disk full removes what it had written.
  const auto problem =
      trouble.has_lacked_space ? disk_problem(settings, std::uintmax_t{2} << 30) : disk_problem(settings);
  if (problem.empty()) return std::nullopt;
  return AttemptResult{Outcome{.state = CellState::error,
                               .reason = formatted("on {}, {}", settings.name, problem),
                               .fix = "Mend that disk or make room on it, or choose another --work-root."}};
}

}  // namespace archgrid
