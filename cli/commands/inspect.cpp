#include <algorithm>
#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/output/inspection_output.hpp"
#include "cli/output/status_line.hpp"
#include "cli/output/table.hpp"
#include "core/base/json.hpp"
#include "core/binaries/binary_reader.hpp"
#include "core/binaries/package_inspection.hpp"
#include "core/cuda/capability_rules.hpp"
#include "core/cuda/card_names.hpp"
#include "core/cuda/knowledge.hpp"
#include "core/matrix/cell_keys.hpp"

namespace archgrid {
namespace {

struct InspectOptions {
  std::string path;
  std::string gpu;
  std::string driver;
  std::string cpu;
  std::string ptx_jit = "allow";
  bool strict = false;
  bool json = false;
};

std::vector<Binary> read_path(const fs::path& path) {
  if (!fs::is_directory(path)) return read_binaries_in_file(path, path);
  std::vector<Binary> binaries;
  for (const auto& file : find_binary_files(path)) {
    std::ranges::move(read_binaries_in_file(file, file.lexically_relative(path)), std::back_inserter(binaries));
  }
  return binaries;
}

/// With the only CPU that the card comes with, unless another was named.
LoadTarget on_card(LoadTarget target, Arch card) {
  target.card = card;
  if (!target.cpu && rules_of(card).needs_aarch64) target.cpu = Cpu::aarch64;
  return target;
}

int inspect_for_every_card(const std::vector<Binary>& binaries, const LoadTarget& target, bool json) {
  const auto listed = inspect_package(binaries, target);
  auto cards = Json::array();
  std::vector<Strings> rows;
  for (const auto& family : card_families()) {
    const Arch card{family.capability};
    const auto package = inspect_package(binaries, on_card(target, card));
    cards.push_back(card_json(package, card));
    rows.push_back(card_row(package, card));
  }
  const auto table = listed.inspections.empty() ? "" : "\n" + as_table(rows);
  std::cout << (json ? dump_json({{"binaries", binaries_json(listed)}, {"cards", cards}}) + "\n"
                     : describe_binaries(listed) + describe_choices(listed, std::nullopt) + table);
  return 0;
}

int inspect(const InspectOptions& options) {
  LoadTarget target{.driver = DriverVersion{options.driver.empty() ? "" : canonical_value("driver", options.driver)},
                    .ptx_jit = from_name<PtxJit>(options.ptx_jit)};
  if (!options.gpu.empty()) target.card = require_capability(options.gpu);
  if (!options.cpu.empty()) target.cpu = require_cpu(options.cpu);
  if (options.strict && !target.card) throw InputError("--strict needs --gpu");
  const auto binaries =
      with_status_line("Reading " + options.path, [&](StatusLine&) { return read_path(options.path); });
  if (!target.card) return inspect_for_every_card(binaries, target, options.json);

  const auto card = *target.card;
  const auto package = inspect_package(binaries, on_card(target, card));
  auto summary = card_json(package, card);
  summary["binaries"] = binaries_json(package);
  std::cout << (options.json ? dump_json(summary) + "\n"
                             : describe_binaries(package) + describe_choices(package, card) + "\n" +
                                   as_table({card_row(package, card)}));
  const auto worst_allowed = options.strict ? LoadVerdict::jit : LoadVerdict::partial;
  const auto is_allowed = [&](std::size_t index) { return package.inspections[index].binary.verdict <= worst_allowed; };
  return !package.deciding.empty() && std::ranges::all_of(package.deciding, is_allowed) ? 0 : 1;
}

}  // namespace

void add_inspect_command(const CommandLine& root) {
  const auto options = std::make_shared<InspectOptions>();
  const auto command = root.subcommand("inspect", "Say which cards a binary's device code loads on; needs no GPU");
  command.option("path", options->path, "An executable, library, object, static archive, wheel or folder",
                 CommandLine::Presence::required);
  command.option("--gpu", options->gpu, "A card's name or capability, such as sm_89; without it, every known card");
  command.option("--driver", options->driver, "The driver's version; by default one that is new enough");
  command.option("--cpu", options->cpu, "x86_64 or aarch64; by default any that the card comes with");
  command.option("--ptx-jit", options->ptx_jit, "allow, force or forbid");
  command.flag("--strict", options->strict, "Exit with 1 also if only some modules load, or if archgrid cannot tell");
  command.flag("--json", options->json, "Print the result as JSON");
  command.example("List the cards that a library loads on", "archgrid inspect build/libsolver.so");
  command.example("Ask about one card", R"(archgrid inspect build/libsolver.so --gpu "RTX 5090")");
  command.on_run([options] { return inspect(*options); });
}

}  // namespace archgrid
