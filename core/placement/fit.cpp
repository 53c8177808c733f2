#include "core/placement/fit.hpp"

#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {

namespace {

std::string lack_for_code(const Code& code, const Inventory& inventory) {
  const auto& source = code.source;
  if (!inventory.scope.empty() && !is_in_scope(project_repository(source), inventory.scope))
    return "has a token whose scope leaves out this project";
  if (code.trust != Trust::trusted && !inventory.allows_forks)
    return "does not run code from forks; its owner can add --isolation and --allow-forks";
  if (source.kind == SourceKind::commit && !is_repository_allowed(source.repository, inventory.allowed_repositories)) {
    return formatted("does not allow this repository; its owner can add --allow-repo {}",
                     shell_word(normalise_repository(source.repository)));
  }
  if (source.kind == SourceKind::bundled) {
    const auto suite = inventory.suites.find(source.repository);
    if (suite == inventory.suites.end() || suite->second != source.digest) {
      return formatted("has another edition of {}; run the server's release of archgrid there", source.repository);
    }
  }
  return {};
}

std::string lack_for_driver(const Demand& demand, const DriverReport& driver) {
  if (version_starts_with(driver.version, demand.driver)) return {};
  return formatted("has driver {}, not {}", driver.version, demand.driver);
}

std::string lack_for_age(const std::string& driver, const std::string& toolkit) {
  const auto floor = minimum_driver_for(toolkit);
  if (driver.empty() || compare_versions(driver, floor) >= 0) return {};
  return formatted("has driver {}, but CUDA {} needs {} or newer; upgrade the driver", driver, toolkit, floor);
}

bool is_library(const std::string& need) {
  return contains(math_libraries(), need) || is_part_of_cuquantum(need) ||
         contains(Strings{"nvjitlink", "npp", "nccl", "cudnn"}, need);
}

std::string install_command(const Demand& demand, const std::string& arch) {
  return "archgrid toolkit install " + toolkit_to_install(demand, arch) +
         (std::ranges::any_of(demand.needs, is_part_of_cuquantum) ? " --with cuquantum" : "");
}

std::string lack_for_library(const Toolkit& toolkit, const std::string& library, const std::string& install) {
  const auto lack = formatted("lacks '{}' for CUDA {}", library, toolkit.version);
  if (contains(math_libraries(), library) || library == "compute-sanitizer")
    return formatted("{}; get it with: {}", lack, install);
  if (is_part_of_cuquantum(library)) return formatted("{}; get it with: {} --if-missing", lack, install);
  return formatted("{}; install it there, or declare it with --label {}", lack, shell_word(library));
}

/// `driver` is empty where nothing will run on a card.
std::string lack_for_toolkit(const Toolkit& toolkit, const Demand& demand, const std::string& arch,
                             const Strings& libraries, const std::string& driver) {
  const auto install = install_command(demand, arch);
  if (const auto target = parse_arch(arch)) {
    if (!contains(toolkit.capabilities, target->capability().name()) ||
        !toolkit_has_variant(toolkit.version, *target)) {
      if (const auto reason = why_toolkit_cannot_target(demand.toolkit, *target)) {
        return formatted("cannot target {}: {}", arch, *reason);
      }
      return formatted("has CUDA {}, which cannot target {}; get another with: {}", toolkit.version, arch, install);
    }
  }
  if (auto lack = lack_for_age(driver, toolkit.version); !lack.empty()) return lack;
  for (const auto& library : libraries) {
    if (!contains(toolkit.libraries, library)) return lack_for_library(toolkit, library, install);
  }
  return {};
}

}  // namespace

Fit fit_to_host(const Demand& demand, const Code& code, const Inventory& inventory, const std::string& gpu) {
  Fit fit{.lack = lack_for_code(code, inventory), .arch = demand.arch == "native" ? gpu : demand.arch};
  const bool runs_on_card = !gpu.empty() && demand.tests_on_card();
  if (fit.lack.empty() && runs_on_card) fit.lack = lack_for_driver(demand, inventory.driver);
  auto libraries = demand.needs;
  for (const auto& label : inventory.labels) std::erase(libraries, lowercase(label));
  if (!runs_on_card) std::erase(libraries, "compute-sanitizer");
  const bool names_toolkit = !demand.arch.empty() || !demand.toolkit.empty();
  if (!fit.lack.empty() || (!names_toolkit && libraries.empty())) return fit;

  std::vector<const Toolkit*> candidates;
  for (const auto& toolkit : inventory.toolkits) {
    if (version_starts_with(toolkit.version, demand.toolkit)) candidates.push_back(&toolkit);
  }
  std::ranges::stable_sort(candidates, [](const Toolkit* left, const Toolkit* right) {
    return compare_versions(left->version, right->version) > 0;
  });
  for (const Toolkit* toolkit : candidates) {
    auto lack = lack_for_toolkit(*toolkit, demand, fit.arch, libraries, runs_on_card ? inventory.driver.version : "");
    if (lack.empty()) return {.toolkit = toolkit, .arch = fit.arch};
    if (fit.lack.empty()) fit.lack = std::move(lack);
  }
  if (!candidates.empty()) return fit;
  fit.lack = names_toolkit || code.source.kind == SourceKind::bundled
                 ? formatted("has no CUDA toolkit{}{}; get it with: {}", demand.toolkit.empty() ? "" : " ",
                             demand.toolkit, install_command(demand, fit.arch))
                 : formatted("lacks '{0}'; install it there, or declare it with --label {0}", libraries.front());
  return fit;
}

std::string lack_for_running(const Demand& demand, const std::string& toolkit, const DriverReport& driver) {
  if (!demand.tests_on_card()) return {};
  const auto lack = lack_for_driver(demand, driver);
  return lack.empty() ? lack_for_age(driver.version, toolkit) : lack;
}

Fit fit_to_tester(const Demand& demand, const Code& code, const Inventory& inventory, const std::string& toolkit) {
  Fit fit{.lack = lack_for_code(code, inventory), .arch = demand.arch};
  if (fit.lack.empty()) fit.lack = lack_for_running(demand, toolkit, inventory.driver);
  const auto least = code.source.kind == SourceKind::bundled ? CarriedBuilds::all : CarriedBuilds::projects;
  if (fit.lack.empty() && inventory.carried_builds < least)
    fit.lack = "does not test what others have built; its owner can add --carried-builds " + name_of(least);

  const auto worth = [&](const Toolkit& each) {
    const auto has = [&](const std::string& need) { return contains(each.libraries, need); };
    return std::pair(std::ranges::count_if(demand.needs, has), each.version == toolkit);
  };
  for (const auto& each : inventory.toolkits) {
    const bool is_same_release = !toolkit.empty() && version_starts_with(each.version, major_minor(toolkit));
    if (is_same_release && (fit.toolkit == nullptr || worth(each) > worth(*fit.toolkit))) fit.toolkit = &each;
  }
  for (const auto& need : demand.needs) {
    if (!fit.lack.empty() || is_library(need) || contains(inventory.labels, need) ||
        (fit.toolkit != nullptr && contains(fit.toolkit->libraries, need)))
      continue;
    fit.lack = formatted("lacks '{}'; install it there, or declare it with --label {}", need, shell_word(need));
  }
  return fit;
}

bool is_part_of_cuquantum(const std::string& library) {
  return contains(Strings{"cuquantum", "custatevec", "cutensornet", "cutensor"}, library);
}

std::string toolkit_to_install(const Demand& demand, const std::string& arch) {
  const auto target = parse_arch(arch);
  std::string version(major_minor(demand.toolkit));
  if (version.empty()) version = target && why_toolkit_cannot_target("13", *target) ? "12" : "13";
  if (version == "12") version = target && why_toolkit_cannot_target("12.8", *target) ? "12.9" : "12.8";
  return version;
}

bool card_suits(const Demand& demand, const Card& card) {
  if (demand.gpu != "any") return card.capability == demand.gpu;
  const auto target = parse_arch(demand.arch);
  const auto capability = parse_arch(card.capability);
  return capability && (!target || ptx_runs_on(*target, *capability));
}

}  // namespace archgrid
