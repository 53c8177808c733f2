#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "cli/output/table.hpp"
#include "core/matrix/plan.hpp"

namespace archgrid {
namespace {

struct PlanOptions {
  MatrixOptions matrix;
  bool json = false;
};

std::string notes_on(const PlannedCell& cell) {
  Strings notes;
  if (cell.unsupported) notes.push_back("unsupported: " + *cell.unsupported);
  if (const auto reason = why_not_rehearsed(cell.demand)) notes.push_back(*reason);
  if (cell.required) notes.emplace_back("required");
  if (!cell.expectations.empty()) notes.emplace_back("expected to fail");
  if (!cell.demand.needs.empty()) notes.push_back("needs " + join(cell.demand.needs, ", "));
  return join(notes, "; ");
}

int print_plan(const PlanOptions& options) {
  auto plan = make_plan(options.matrix.load(), options.matrix.selection);
  if (options.json) {
    std::cout << encode(plan) << '\n';
    return 0;
  }
  std::erase(plan.keys, "needs");
  std::vector<Strings> rows{plan.keys};
  for (const auto& cell : plan.cells) {
    auto& row = rows.emplace_back();
    for (const auto& key : plan.keys) {
      const auto value = on_one_line(value_of(cell.values, key));
      row.push_back(value.empty() ? "-" : value);
    }
    row.push_back(notes_on(cell));
  }
  std::cout << as_table(rows) << '\n' << counted(std::ssize(plan.cells), "cell") << '\n';
  return 0;
}

}  // namespace

void add_plan_command(const CommandLine& root) {
  const auto options = std::make_shared<PlanOptions>();
  const auto command = root.subcommand("plan", "Check a matrix file and list its cells");
  options->matrix.add_to(command);
  command.flag("--json", options->json, "Print the plan as JSON");
  command.example("List the cells of archgrid.yml", "archgrid plan");
  command.on_run([options] { return print_plan(*options); });
}

}  // namespace archgrid
