#include "core/bisection/search.hpp"

#include <bit>
#include "core/base/format.hpp"

namespace archgrid {
namespace {

using CommitSet = CommitRange::Set;

constexpr int max_missed_in_row = 4;

/// The results of one commit.
struct Tally {
  int good = 0;
  int bad = 0;
  int other = 0;
  std::size_t last_probe = 0;

  bool is_mixed() const { return good > 0 && bad > 0; }
  bool is_clear() const { return !is_mixed() && other == 0; }
  bool is_good() const { return good > 0 && is_clear(); }
  bool is_bad() const { return bad > 0 && is_clear(); }
};

class Searcher {
 public:
  explicit Searcher(const Search& search) : search_(search) {
    for (std::size_t index = 0; index < search.probes.size(); ++index) add(search.probes[index], index + 1);
    mixed_count_ = std::ranges::count_if(tallies_, [](const auto& entry) { return entry.second.is_mixed(); });
    // A test that fails by chance would otherwise agree with itself too often.
    if (search.was_flaky || mixed_count_ > 0) repeats_ = 5;
  }

  SearchStep next() {
    if (missed_in_row_ == max_missed_in_row) return give_up("the hosts could not run its probes");
    if (auto step = check_good_commit()) return *step;
    if (search_.good == search_.bad) return give_up("the same commit has passed and failed, so the failure is flaky");
    if (!search_.range) {
      return give_up(formatted("no agent has listed the commits: there are more than {}, or the agent needs an upgrade",
                               max_bisected_commits));
    }
    if (search_.range->index_of(search_.bad) != search_.range->size() - 1)
      return give_up("the failing commit is older than the good one");
    if (auto step = check_bad_commit()) return *step;
    if (mixed_count_ > 1) return give_up("commits have both passed and failed, so the failure is flaky");
    // They count only now, as the checks above are about what has happened since.
    ++tallies_[search_.good].good;
    ++tallies_[search_.bad].bad;
    return narrow(*search_.range);
  }

 private:
  void add(const Probe& probe, std::size_t number) {
    auto& tally = tallies_[probe.commit];
    tally.last_probe = number;
    missed_in_row_ = probe.result == ProbeResult::missed ? missed_in_row_ + 1 : 0;
    if (probe.result == ProbeResult::good) ++tally.good;
    if (probe.result == ProbeResult::bad) ++tally.bad;
    // The two ends are known to run, so a host's fault there is worth another try.
    const bool is_end = probe.commit == search_.good || probe.commit == search_.bad;
    if (probe.result == ProbeResult::unclear || (probe.result == ProbeResult::missed && !is_end)) ++tally.other;
  }

  /// Every commit stays a candidate.
  BisectionAnswer give_up(const std::string& reason) const {
    BisectionAnswer answer{.reason = reason};
    if (const auto& range = search_.range) answer.candidates = range->ids_of(CommitSet(range->size()).set());
    return answer;
  }

  std::optional<SearchStep> check_good_commit() {
    const auto& tally = tallies_[search_.good];
    if (tally.is_good()) return std::nullopt;
    const int failures = tally.bad + tally.other;
    if (failures > 0 && search_.is_narrowed) return Widen();
    if (tally.good > 0) return give_up("the good commit has now both passed and failed, so the failure is flaky");
    if (failures < repeats_) return ProbeCommit{search_.good};
    if (tally.bad == 0) return give_up("the good commit no longer gives a clear result");
    return BisectionAnswer{.outcome = BisectionOutcome::environment, .reason = "the good commit now fails too"};
  }

  std::optional<SearchStep> check_bad_commit() {
    const auto& tally = tallies_[search_.bad];
    if (tally.good + tally.other == 0) return std::nullopt;
    if (search_.is_narrowed) return Widen();
    return give_up("the bad commit did not fail in the same way again, so the failure is flaky");
  }

  /// Those that lead to a good commit.
  CommitSet cleared_commits(const CommitRange& range) const {
    CommitSet cleared(range.size());
    for (const auto& [id, tally] : tallies_) {
      if (const auto index = range.index_of(id); index && tally.is_good()) cleared |= range.ancestors(*index);
    }
    return cleared;
  }

  /// A side branch may start from a failure that was mended before the good commit. Its commits prove nothing.
  CommitSet heirs_of_old_failures(const CommitRange& range, const CommitSet& cleared) const {
    CommitSet heirs(range.size());
    for (const auto& [id, tally] : tallies_) {
      const auto index = range.index_of(id);
      if (tally.is_bad() && tally.bad >= repeats_ && (!index || cleared[*index])) heirs |= range.descendants(id);
    }
    for (const auto& [id, tally] : tallies_) {
      const auto index = range.index_of(id);
      if (heirs.any() && tally.is_good() && (index || id == search_.good)) heirs -= range.descendants(id);
    }
    return heirs;
  }

  SearchStep narrow(const CommitRange& range) {
    const auto cleared = cleared_commits(range);
    const auto heirs = heirs_of_old_failures(range, cleared);
    std::optional<std::size_t> lowest_bad;
    auto untried = ~heirs;
    for (std::size_t index = 0; index < range.size(); ++index) {
      if (!tallies_.contains(range[index].id)) continue;
      untried.reset(index);
      if (!lowest_bad && tallies_.at(range[index].id).is_bad() && !cleared[index] && !heirs[index]) lowest_bad = index;
    }
    if (!lowest_bad) return BisectionAnswer{.reason = "it already fails where this branch has left the good commit's"};
    const auto suspects = range.ancestors(*lowest_bad) - cleared;
    const auto halvings = static_cast<std::size_t>(std::bit_width(range.size()));
    if (search_.probes.size() >= 4 * halvings + 24) return give_up("it has used up its probes without a steady answer");
    const auto is_tried = [&](const auto& entry) { return entry.second.last_probe > 0; };
    const bool may_explore = std::cmp_less(std::ranges::count_if(tallies_, is_tried), 2 * halvings + 10);
    if (may_explore && suspects.intersects(untried)) return ProbeCommit{range[best_probe(range, suspects, untried)].id};
    if (auto commit = next_to_confirm(range, suspects, *lowest_bad)) return ProbeCommit{*commit};
    if (suspects.count() == 1) return BisectionAnswer{BisectionOutcome::found, range.ids_of(suspects)};
    return BisectionAnswer{BisectionOutcome::candidates, range.ids_of(suspects),
                           "the others do not build, fail in another way, or are flaky"};
  }

  /// The one that is farthest from both ends, and from the commits that have told nothing.
  static std::size_t best_probe(const CommitRange& range, const CommitSet& suspects, const CommitSet& untried) {
    std::map<std::size_t, std::int64_t> depths;
    std::vector<std::int64_t> spent_depths{0};
    for (auto index = suspects.find_first(); index != CommitSet::npos; index = suspects.find_next(index)) {
      const auto depth = static_cast<std::int64_t>((range.ancestors(index) & suspects).count());
      if (untried[index]) {
        depths[index] = depth;
      } else {
        spent_depths.push_back(depth);
      }
    }
    const auto distance = [&](const auto& entry) {
      auto least = std::numeric_limits<std::int64_t>::max();
      for (const auto spent : spent_depths) least = std::min(least, std::abs(entry.second - spent));
      return least;
    };
    return std::ranges::max_element(depths, {}, distance)->first;
  }

  /// Of the bad commit and those just before the suspects. The latest goes first, which shows up a test that fails
  /// every other time.
  std::optional<std::string> next_to_confirm(const CommitRange& range, const CommitSet& suspects, std::size_t bad) {
    Strings edge{range[bad].id};
    for (auto index = suspects.find_first(); index != CommitSet::npos; index = suspects.find_next(index)) {
      for (const auto& parent : range[index].parents) {
        if (const auto place = range.index_of(parent); !place || !suspects[*place]) edge.push_back(parent);
      }
    }
    std::erase_if(edge, [&](const std::string& id) {
      const auto& tally = tallies_[id];
      return !tally.is_clear() || tally.good + tally.bad >= repeats_;
    });
    if (edge.empty()) return std::nullopt;
    return std::ranges::max(edge, {}, [&](const std::string& id) { return tallies_.at(id).last_probe; });
  }

  const Search& search_;
  std::map<std::string, Tally> tallies_;
  std::int64_t mixed_count_ = 0;
  int missed_in_row_ = 0;
  int repeats_ = 3;  // how often a result must come before an answer rests on it
};

}  // namespace

SearchStep next_step(const Search& search) { return Searcher(search).next(); }

}  // namespace archgrid
