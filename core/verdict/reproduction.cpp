#include "core/verdict/reproduction.hpp"

#include "core/base/format.hpp"

namespace archgrid {
namespace {

std::string command_for_cell(const char* subcommand, const Run& run, const Cell& cell) {
  const auto& source = run.source;
  const auto file = source.matrix_path.empty() ? source.repository : source.matrix_path;
  auto command = formatted("archgrid {} {}", subcommand, shell_word(file.starts_with('-') ? "./" + file : file));
  if (!run.selection.arch.empty()) command += " --arch " + shell_word(run.selection.arch);
  if (const auto& mode = run.selection.rehearse; mode && std::string_view(subcommand) == "run")
    command += mode == RehearseMode::on ? " --rehearse" : " --rehearse=" + name_of(*mode);
  command += only_options(run.keys, cell.values);
  if (source.kind != SourceKind::commit) return command;
  // No branch has a pull request's merge, or a fork's commit.
  const auto fetch = run.provenance.pull_request ? formatted("git fetch origin {} && ", source.digest) : "";
  return formatted("{}git checkout --recurse-submodules {} && {}", fetch, source.digest, command);
}

}  // namespace

std::string reproduce_command(const Run& run, const Cell& cell) { return command_for_cell("run", run, cell); }

std::string shell_command(const Run& run, const Cell& cell) { return command_for_cell("shell", run, cell); }

std::string pack_command(const Run& run, const Cell& cell) {
  return command_for_cell("pack", run, cell) + " --out tests.bundle";
}

std::string only_options(const Strings& keys, const Values& values) {
  std::string options;
  for (const auto& key : keys) {
    if (key != "needs" && values.contains(key)) options += " --only " + shell_word(key + "=" + values.at(key));
  }
  return options;
}

}  // namespace archgrid
