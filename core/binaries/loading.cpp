#include "core/binaries/loading.hpp"

#include <set>
#include <tuple>

#include "core/base/version.hpp"

namespace archgrid {
namespace {

using Kind = Image::Kind;

struct Loading {
  LoadVerdict verdict = LoadVerdict::no_code;
  DriverNeed need;
};

Loading with_driver(LoadVerdict verdict, const DriverNeed& need, const LoadTarget& target) {
  const auto is_met = need.met_by(target.driver);
  if (is_met == IsMet::yes) return {verdict, need};
  return {is_met == IsMet::no ? LoadVerdict::driver_too_old : LoadVerdict::unknown, need};
}

std::string maker_of(const Module& module) { return module.toolkits.empty() ? "" : module.toolkits[0]; }

bool has_image(const Module& module, Kind kind, Arch card) {
  return std::ranges::any_of(module.images, [&](const Image& image) {
    return image.kind == kind && (kind == Kind::sass ? sass_runs_on : ptx_runs_on)(image.target, card);
  });
}

bool has_usable_sass(const Module& module, const LoadTarget& target) {
  return target.ptx_jit != PtxJit::force && has_image(module, Kind::sass, *target.card);
}

Loading load_natively(const Module& module, const LoadTarget& target) {
  return with_driver(LoadVerdict::native, DriverNeed::of_machine_code(maker_of(module)), target);
}

Loading load_alone(const Module& module, const LoadTarget& target) {
  if (has_usable_sass(module, target)) return load_natively(module, target);
  for (const auto& image : module.images) {
    if (image.kind == Kind::ptx && target.ptx_jit != PtxJit::forbid && ptx_runs_on(image.target, *target.card)) {
      return with_driver(LoadVerdict::jit, DriverNeed::of_ptx_version(image.ptx_version, maker_of(module)), target);
    }
  }
  return {};
}

/// Relocatable modules load as a group. If the device link made SASS for the card, the driver uses that alone, and it
/// holds just the modules that nvlink could use for its target. Otherwise the driver links the modules itself: it
/// leaves out those with no code for the card, but fails altogether on PTX that it may not or cannot compile.
class RelocatableLoader {
 public:
  RelocatableLoader(const Binary& binary, const LoadTarget& target) : target_(target), is_linked_(binary.is_linked) {
    for (const auto& module : binary.modules) {
      if (module.role == Module::Role::device_link) note_link(module);
    }
    for (const auto& module : binary.modules) {
      if (module.role == Module::Role::relocatable) note_obstacle(module);
    }
  }

  Loading load(const Module& module) const {
    const auto is_taken_for = [&](Arch link) {
      return has_image(module, Kind::sass, link) || has_image(module, Kind::ptx, link) ||
             has_image(module, Kind::lto, link);
    };
    if (!links_.empty()) return std::ranges::any_of(links_, is_taken_for) ? load_natively(module, target_) : Loading();
    // The link that is still to come will compile it.
    if (!is_linked_ && has_image(module, Kind::lto, *target_.card)) return load_natively(module, target_);
    return obstacle_.value_or(load_alone(module, target_));
  }

 private:
  void note_link(const Module& module) {
    for (const auto& image : module.images) {
      const bool fits = image.kind == Kind::sass && sass_runs_on(image.target, *target_.card);
      if (fits && target_.ptx_jit != PtxJit::force) links_.insert(image.target);
    }
  }

  void note_obstacle(const Module& module) {
    const auto alone = load_alone(module, target_);
    if (is_linked_ && loads_nothing(alone.verdict) && has_image(module, Kind::ptx, *target_.card)) obstacle_ = alone;
  }

  const LoadTarget& target_;
  bool is_linked_;
  std::set<Arch> links_;
  std::optional<Loading> obstacle_;
};

void describe_modules(const std::vector<const Module*>& modules, InspectedBinary& inspected) {
  std::map<std::pair<Kind, Arch>, std::string> targets;
  std::set<std::string> toolkits;
  for (const Module* module : modules) {
    for (const auto& image : module->images) targets.try_emplace({image.kind, image.target}, image.name());
    if (!module->toolkits.empty()) toolkits.insert(join(module->toolkits, " or "));
  }
  for (const auto& entry : targets) inspected.targets.push_back(entry.second);
  inspected.uniform = std::ranges::all_of(modules, [&](const Module* module) {
    return std::ranges::all_of(inspected.targets, [&](const std::string& target) {
      return std::ranges::count(module->images, target, &Image::name) > 0;
    });
  });
  inspected.toolkits.assign(toolkits.begin(), toolkits.end());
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

InspectedBinary inspect_binary(const Binary& binary, const LoadTarget& target) {
  const auto modules = counted_modules(binary);
  InspectedBinary inspected{.path = binary.path, .modules = {std::ssize(modules)}};
  describe_modules(modules, inspected);
  if (!target.card) return inspected;

  const RelocatableLoader relocatable(binary, target);
  auto& counts = inspected.modules;
  for (const Module* module : modules) {
    const auto loading =
        module->role == Module::Role::relocatable ? relocatable.load(*module) : load_alone(*module, target);
    if (loading.verdict == LoadVerdict::native) ++counts.native;
    if (loading.verdict == LoadVerdict::jit) ++counts.jit;
    if (loading.verdict == LoadVerdict::driver_too_old) ++counts.driver_too_old;
    if (loading.verdict == LoadVerdict::no_code) ++counts.no_code;
    if (loading.verdict == LoadVerdict::unknown) ++counts.unknown;
    if (loading.need.is_past_tables()) inspected.needs_unknown_driver = true;
    if (const auto branch = major_of(loading.need.number()); compare_versions(branch, inspected.needed_driver) > 0)
      inspected.needed_driver = branch;
  }
  if (inspected.needs_unknown_driver) inspected.needed_driver.clear();
  inspected.verdict = verdict_of(counts);
  return inspected;
}

std::vector<InspectedBinary> inspect_binaries(const std::vector<Binary>& binaries, const LoadTarget& target) {
  std::vector<InspectedBinary> inspected;
  for (const auto& binary : binaries) {
    if (auto result = inspect_binary(binary, target); result.modules.total > 0) inspected.push_back(std::move(result));
  }
  return inspected;
}

ModuleCounts count_modules(const std::vector<InspectedBinary>& binaries) {
  ModuleCounts sum;
  for (const auto& binary : binaries) {
    for (const auto count : {&ModuleCounts::total, &ModuleCounts::native, &ModuleCounts::jit,
                             &ModuleCounts::driver_too_old, &ModuleCounts::no_code, &ModuleCounts::unknown}) {
      sum.*count += binary.modules.*count;
    }
  }
  return sum;
}

LoadVerdict verdict_of(const ModuleCounts& counts) {
  const auto loading = counts.native + counts.jit + counts.unknown;
  if (loading == 0) return counts.driver_too_old > 0 ? LoadVerdict::driver_too_old : LoadVerdict::no_code;
  if (loading < counts.total) return LoadVerdict::partial;
  if (counts.unknown > 0) return LoadVerdict::unknown;
  return counts.jit > 0 ? LoadVerdict::jit : LoadVerdict::native;
}

}  // namespace archgrid
