#include "core/matrix/plan.hpp"

#include "core/base/json.hpp"
#include "core/cuda/card_models.hpp"
#include "core/cuda/card_names.hpp"
#include "core/matrix/expansion.hpp"
#include "core/model/image.hpp"

namespace archgrid {

ARCHGRID_JSON(PlannedCell, values, demand, unsupported, required, expectations, sanitizer)
ARCHGRID_JSON(Plan, name, keys, cells, unchecked, warnings)

namespace {

/// For each key, the filters of which one must match.
using Alternatives = std::map<std::string, std::vector<Values>>;

Alternatives read_only_options(const Strings& options, const CellKeys& keys, const std::vector<Values>& cells) {
  Alternatives alternatives;
  for (const auto& option : options) {
    try {
      const auto equals = option.find('=');
      if (equals == std::string::npos) throw InputError("expected KEY=VALUE");
      const auto key = keys.resolve(option.substr(0, equals));
      const Values filter{{key, keys.cell_value(key, option.substr(equals + 1))}};
      require_a_match(filter, cells);
      alternatives[key].push_back(filter);
    } catch (const InputError& error) {
      throw InputError(formatted("--only {}: {}", shortened(option, 80), error.what()));
    }
  }
  return alternatives;
}

bool matches_any(const std::vector<Values>& filters, const Values& cell) {
  return std::ranges::any_of(filters, [&](const Values& filter) { return matches(filter, cell); });
}

std::vector<Values> with_native_replaced(std::vector<Values> cells, const std::string& arch) {
  const auto target = require_arch(arch).name();
  bool has_native = false;
  for (auto& cell : cells) {
    if (value_of(cell, "arch") != "native") continue;
    cell["arch"] = target;
    has_native = true;
  }
  if (!has_native)
    throw InputError("--arch stands in for 'arch: native', which no cell has; --only arch=… picks cells");
  return cells;
}

std::vector<Values> filters_of_subset(const Matrix& matrix, const std::string& name) {
  if (name.empty()) return {Values()};
  if (matrix.subsets.contains(name)) return matrix.subsets.at(name);
  Strings names;
  for (const auto& entry : matrix.subsets) names.push_back(entry.first);
  throw InputError(
      formatted("--subset {}: {}", shortened(name, 80),
                names.empty() ? "the file has no 'subsets'" : "there is no such subset; " + suggest_word(name, names)));
}

/// A cell's own word comes first, then the command's, and then the file's.
RehearseMode rehearse_mode_of(const Matrix& matrix, const Values& cell, const Selection& selection) {
  if (selection.rehearse && !matrix.has_own_setting(cell, "rehearse")) return *selection.rehearse;
  const auto mode = matrix.setting(cell, "rehearse");
  return mode.empty() ? RehearseMode::off : from_name<RehearseMode>(mode);
}

MeasureRules checking_rules(MeasureRules rules, const Selection& selection) {
  std::erase_if(rules, [](const MeasureRule& rule) { return !rule.checks_anything(); });
  for (auto& rule : rules) {
    if (!selection.arch.empty() && value_of(rule.where, "arch") == "native")
      rule.where["arch"] = require_arch(selection.arch).name();
  }
  return rules;
}

Demand demand_of(const Matrix& matrix, const Values& cell, const Values& written) {
  Demand demand{.arch = Target::parse(value_of(cell, "arch")),
                .toolkit = value_of(cell, "toolkit"),
                .driver = value_of(cell, "driver"),
                .has_tests = matrix.recipe.has_tests()};
  demand.gpus.count = static_cast<int>(parse_integer(matrix.setting(cell, "gpus")).value_or(1));
  if (const auto gpu = value_of(cell, "gpu"); !gpu.empty()) {
    const auto* model = find_card_model(gpu);
    demand.gpus.capability = model == nullptr ? capability_of_card(gpu) : model->capability;
    if (gpu != demand.gpus.name()) demand.gpus.model = gpu;
  } else if (const auto& target = demand.arch.named()) {
    demand.gpus.capability = target->capability();
  }
  auto needs = value_of(cell, "needs");
  for (const auto& rule : matrix.needs) {
    const auto is_matched = [&](const Values& filter) { return matches(filter, cell); };
    if (is_matched(rule.where) && std::ranges::none_of(rule.unless, is_matched)) {
      needs += "," + join(rule.needs, ",");
    }
  }
  if (matrix.sanitizer_for(written)) needs += ",compute-sanitizer";
  demand.needs = split(canonical_value("needs", needs), ",");
  if (const auto mode = matrix.setting(cell, "witness"); !mode.empty()) demand.witness = from_name<WitnessMode>(mode);
  if (const auto cpu = matrix.setting(cell, "cpu"); !cpu.empty()) demand.cpu = require_cpu(cpu);
  if (const auto name = matrix.setting(cell, "compiler"); !name.empty() && name != default_compiler)
    demand.compiler = CompilerChoice::parse(name);
  if (const auto name = matrix.setting(cell, "image"); !name.empty() && name != no_image)
    demand.image = ImageName::parse(name).text();
  demand.has_setup = matrix.recipe.setup.has_value();
  demand.has_measure = !matrix.measure.empty() || std::ranges::any_of(matrix.recipe.results, names_benchmark_results);
  demand.is_carried = matrix.recipe.carry && demand.tests_on_card() && !demand.arch.is_native();
  return demand;
}

/// A matrix's cells, by their places in it, as a selection sees them.
class SelectedCells {
 public:
  SelectedCells(const Matrix& matrix, const Selection& selection) : matrix_(matrix), selection_(selection) {}

  const Values& values(std::size_t index) const { return cells_[index]; }

  bool is_selected(std::size_t index) const {
    return matches_any(subset_, matrix_.cells[index]) &&
           std::ranges::all_of(only_, [&](const auto& entry) { return matches_any(entry.second, cells_[index]); });
  }

  PlannedCell planned(std::size_t index) const {
    const auto& written = matrix_.cells[index];  // the file's filters speak of the cell as the file has it
    PlannedCell cell{.values = cells_[index],
                     .demand = demand_of(matrix_, cells_[index], written),
                     .sanitizer = matrix_.sanitizer_for(written)};
    cell.demand.rehearse = rehearse_mode_of(matrix_, cell.values, selection_);
    cell.unsupported = why_unsupported(cell.demand);
    cell.required = matches_any(matrix_.require, written);
    for (const auto& expectation : matrix_.expect) {
      if (matches(expectation.where, written)) cell.expectations.push_back(expectation);
    }
    return cell;
  }

 private:
  const Matrix& matrix_;
  const Selection& selection_;
  std::vector<Values> replaced_ =
      selection_.arch.empty() ? std::vector<Values>() : with_native_replaced(matrix_.cells, selection_.arch);
  const std::vector<Values>& cells_ = selection_.arch.empty() ? matrix_.cells : replaced_;
  Alternatives only_ = read_only_options(selection_.only, matrix_.keys, cells_);
  std::vector<Values> subset_ = filters_of_subset(matrix_, selection_.subset);
};

}  // namespace

std::string PlannedCell::build_key() const {
  auto needs = demand.needs;
  std::erase(needs, "compute-sanitizer");
  Json key{build_values_of(combination_of(values)), needs};
  if (demand.cpu) key.push_back(*demand.cpu);
  return dump_json(key);
}

std::optional<std::string> why_not_rehearsed(const Demand& demand) {
  const bool is_wanted = demand.rehearse != RehearseMode::off && demand.tests_on_card();
  if (!is_wanted || demand.gpus.model.empty() || find_card_model(demand.gpus.model) != nullptr) return std::nullopt;
  const auto* usual = usual_model_of(demand.gpus.capability.value());
  return formatted("archgrid lacks the limits of the {}, and cannot rehearse it{}", demand.gpus.model,
                   usual == nullptr ? "" : formatted("; 'gpu: {}' rehearses the {}", demand.gpus.name(), usual->name));
}

Plan make_plan(const Matrix& matrix, const Selection& selection) {
  const SelectedCells cells(matrix, selection);
  Plan plan{.name = matrix.name, .keys = matrix.keys.names(), .warnings = matrix.run_warnings};
  for (std::size_t i = 0; i < matrix.cells.size(); ++i) {
    auto cell = cells.planned(i);
    if (cells.is_selected(i)) {
      if (const auto reason = why_not_rehearsed(cell.demand); reason && !contains(plan.warnings, *reason))
        plan.warnings.push_back(*reason);
      plan.cells.push_back(std::move(cell));
      continue;
    }
    const auto label = describe(combination_of(cell.values), plan.keys);
    if (cell.required) plan.unchecked.push_back(label + ": required, but filtered out");
    if (!cell.expectations.empty()) plan.unchecked.push_back(label + ": expected to fail, but filtered out");
  }
  if (plan.cells.empty()) {
    throw InputError(formatted("no cell{} has all of {}", selection.subset.empty() ? "" : " of the subset",
                               join(selection.only, " ")));
  }
  plan.measure = checking_rules(matrix.measure, selection);
  plan.is_whole = plan.cells.size() == matrix.cells.size();
  return plan;
}

std::optional<PlannedCell> plan_one_cell(const Matrix& matrix, const Selection& selection, const Values& values) {
  const SelectedCells cells(matrix, selection);
  for (std::size_t i = 0; i < matrix.cells.size(); ++i) {
    if (cells.values(i) == values && cells.is_selected(i)) return cells.planned(i);
  }
  return std::nullopt;
}

}  // namespace archgrid
