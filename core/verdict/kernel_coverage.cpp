#include "core/verdict/kernel_coverage.hpp"

#include <set>

#include "core/base/json.hpp"
#include "core/matrix/cell_keys.hpp"

namespace archgrid {

ARCHGRID_JSON(RunKernel, name, family, was_built, cell_ids, only_with)

namespace {

using ValueSet = std::set<std::string>;

class Conditions {
 public:
  explicit Conditions(const Run& run) : keys_(run.keys) {
    std::erase(keys_, "needs");
    for (const auto& cell : run.cells) {
      cells_[cell.id] = &cell;
      if (!has_seen_all(cell.outcome.gpu_work)) continue;
      for (const auto& key : keys_) watched_values_[key].insert(value_of(cell.values, key));
    }
  }

  std::string of(const RunKernel& kernel) {
    const auto [known, is_new] = known_.try_emplace({kernel.was_built, kernel.cell_ids});
    if (is_new) known->second = find(kernel);
    return known->second;
  }

 private:
  std::string find(const RunKernel& kernel) {
    Strings conditions;
    for (const auto& key : keys_) {
      if (!kernel.was_built && contains(reserved_cell_keys(), key)) continue;
      ValueSet values;
      for (const auto id : kernel.cell_ids) values.insert(value_of(cells_.at(id)->values, key));
      if (std::ranges::includes(values, watched_values_[key])) continue;
      Strings words;
      for (const auto& value : values) words.push_back(value.empty() ? "(none)" : value);
      conditions.push_back(formatted("{}={}", key, join(words, " or ")));
    }
    return join(conditions, ", ");
  }

  Strings keys_;
  std::map<std::int64_t, const Cell*> cells_;
  std::map<std::string, ValueSet> watched_values_;
  std::map<std::pair<bool, std::vector<std::int64_t>>, std::string> known_;
};

}  // namespace

std::vector<RunKernel> coverage_gaps(const Run& run, std::vector<RunKernel> kernels) {
  Conditions conditions(run);
  for (auto& kernel : kernels) {
    if (!kernel.cell_ids.empty()) kernel.only_with = conditions.of(kernel);
  }
  std::erase_if(kernels, [](const RunKernel& kernel) { return !kernel.cell_ids.empty() && kernel.only_with.empty(); });
  std::ranges::stable_sort(kernels, {}, &RunKernel::only_with);
  return kernels;
}

}  // namespace archgrid
