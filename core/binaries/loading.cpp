#include "core/binaries/loading.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/version.hpp"
#include "core/binaries/module_loading.hpp"
#include "core/cuda/capability_rules.hpp"

namespace archgrid {
namespace {

void describe_modules(const std::vector<const Module*>& modules, InspectedBinary& inspected) {
  std::map<std::pair<Image::Kind, Arch>, std::string> targets;
  std::set<std::string> toolkits;
  for (const Module* module : modules) {
    for (const auto& image : module->images) targets.try_emplace({image.kind, image.target}, image.name());
    if (!module->toolkits.empty()) toolkits.insert(join(module->toolkits, " or "));
  }
  for (const auto& entry : targets) inspected.targets.push_back(entry.second);
  inspected.uniform = !modules.empty() && std::ranges::all_of(modules, [&](const Module* module) {
    if (!module->unknown_entry.empty() || module->has_tile_ir()) return false;
    return std::ranges::all_of(inspected.targets, [&](const std::string& target) {
      return std::ranges::count(module->images, target, &Image::name) > 0;
    });
  });
  inspected.toolkits.assign(toolkits.begin(), toolkits.end());
}

void add_loading(const ModuleLoading& loading, Inspection& inspection) {
  auto& inspected = inspection.binary;
  auto& counts = inspected.modules;
  if (loading.verdict == LoadVerdict::native) ++counts.native;
  if (loading.verdict == LoadVerdict::jit) ++counts.jit;
  if (loading.verdict == LoadVerdict::driver_too_old) ++counts.driver_too_old;
  if (loading.verdict == LoadVerdict::no_code) ++counts.no_code;
  if (loading.verdict == LoadVerdict::unknown) ++counts.unknown;
  if (loading.needs_unknown_driver) inspected.needs_unknown_driver = true;
  if (compare_versions(loading.needed_driver, inspected.needed_driver) > 0)
    inspected.needed_driver = loading.needed_driver;
  inspection.notes.insert(loading.notes.begin(), loading.notes.end());
}

void note_machine(const Binary& binary, const LoadTarget& target, Inspection& inspection) {
  if (is_for_other_cpu(binary, target)) inspection.notes.insert({NoteKind::other_cpu, name_of(*binary.cpu)});
  const auto& last_driver = rules_of(*target.card).last_driver;
  if (!last_driver.empty() && !target.is_card_in_use &&
      compare_versions(major_of(target.driver.number), last_driver) > 0)
    inspection.notes.insert({NoteKind::last_driver, last_driver});
}

}  // namespace

std::vector<const Module*> counted_modules(const Binary& binary) {
  // A device link only repeats the relocatable modules, unless the linker has dropped those.
  const bool counts_links =
      binary.is_linked && std::ranges::count(binary.modules, Module::Role::relocatable, &Module::role) == 0;
  std::vector<const Module*> modules;
  for (const auto& module : binary.modules) {
    if (!module.is_empty && (module.role != Module::Role::device_link || counts_links)) modules.push_back(&module);
  }
  return modules;
}

bool is_for_other_cpu(const Binary& binary, const LoadTarget& target) {
  return binary.cpu && target.cpu && binary.cpu != target.cpu;
}

Inspection inspect_binary(const Binary& binary, const LoadTarget& target) {
  const auto modules = counted_modules(binary);
  Inspection inspection{InspectedBinary{.path = binary.path, .modules = ModuleCounts{std::ssize(modules)}}, binary.cpu,
                        binary.notes};
  auto& inspected = inspection.binary;
  describe_modules(modules, inspected);
  inspected.targets.insert(inspected.targets.end(), binary.amd_targets.begin(), binary.amd_targets.end());
  for (const Module* module : modules) {
    if (!module->unknown_entry.empty()) inspection.notes.insert({NoteKind::unknown_entry, module->unknown_entry});
  }
  if (!target.card) return inspection;

  const ModuleLoader loader(binary, target);
  for (const Module* module : modules) add_loading(loader.load(*module), inspection);
  note_machine(binary, target, inspection);
  if (inspected.needs_unknown_driver) inspected.needed_driver.clear();
  inspected.verdict = modules.empty() && !binary.notes.empty() ? LoadVerdict::unknown : verdict_of(inspected.modules);
  return inspection;
}

LoadVerdict verdict_of(const ModuleCounts& counts) {
  const auto loading = counts.native + counts.jit + counts.unknown;
  if (loading == 0) return counts.driver_too_old > 0 ? LoadVerdict::driver_too_old : LoadVerdict::no_code;
  if (loading < counts.total) return LoadVerdict::partial;
  if (counts.unknown > 0) return LoadVerdict::unknown;
  return counts.jit > 0 ? LoadVerdict::jit : LoadVerdict::native;
}

}  // namespace archgrid
