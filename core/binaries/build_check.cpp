#include "core/binaries/build_check.hpp"

#include <algorithm>
#include <set>

#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_listed_binaries = 50;
constexpr std::size_t max_warnings = 10;

struct Finding {
  enum class Weight : std::uint8_t { fault, gap, remark };

  Weight weight = Weight::remark;
  std::string text;
  std::optional<Cause> cause;
  std::string fix;
};
using Weight = Finding::Weight;

std::string fix_for_missing_code(const InspectedBinary& binary, const BuildRequest& request) {
  const auto wanted = request.arch.value_or(*request.target.card);
  const auto holds = formatted("This binary has {} only", join(binary.targets, ", "));
  if (request.target.ptx_jit == PtxJit::force)
    return formatted("{}; 'ptx_jit: force' needs PTX, so add compute_{}.", holds, wanted.bare_name());
  if (!request.arch)
    return formatted("{}; add {} to the architectures that the project builds.", holds, wanted.bare_name());
  return formatted(
      "{}; add {}. The build does not follow $CUDAARCHS: look for a set(CMAKE_CUDA_ARCHITECTURES …) or fixed "
      "-gencode flags, or pass it $ARCHGRID_ARCH or $ARCHGRID_GENCODE.",
      holds, wanted.bare_name());
}

std::optional<Finding> check_loading(const InspectedBinary& binary, const BuildRequest& request) {
  const auto card = request.target.card->name();
  const auto& modules = binary.modules;
  auto contrast = formatted("it holds {}", join(binary.targets, ", "));
  if (request.arch) contrast += formatted(", and the cell asked for {}", request.arch->name());
  if (request.target.ptx_jit != PtxJit::allow) contrast += formatted(" (ptx_jit: {})", name_of(request.target.ptx_jit));

  const auto weight = loads_nothing(*binary.verdict) ? Weight::fault : Weight::gap;
  const auto part = [&](std::int64_t count) {
    return count == modules.total ? "" : formatted(" in {} of its {} modules", count, modules.total);
  };
  if (modules.driver_too_old > 0) {
    const auto needed =
        binary.needs_unknown_driver ? "a newer driver" : formatted("driver {} or newer", binary.needed_driver);
    const auto upgrade = binary.needs_unknown_driver ? "" : formatted(" to {} or newer", binary.needed_driver);
    return Finding{weight,
                   formatted("{} needs {}{}, and the host has {}: {}", binary.path, needed,
                             part(modules.driver_too_old), request.target.driver.number, contrast),
                   Cause::driver_too_old,
                   formatted("Build machine code for {}, or upgrade the driver{}.", card, upgrade)};
  }
  if (modules.no_code > 0) {
    return Finding{
        weight, formatted("{} has no code for {}{}: {}", binary.path, card, part(modules.no_code), contrast),
        Cause::arch_not_in_binary,
        weight == Weight::fault
            ? fix_for_missing_code(binary, request)
            : formatted("Compile every source file for {}, or rebuild the static library that lacks it.", card)};
  }
  if (modules.unknown > 0) {
    return Finding{Weight::remark, formatted("archgrid cannot tell whether driver {} is new enough for {}",
                                             request.target.driver.number, binary.path)};
  }
  if (modules.jit > 0 && request.target.ptx_jit != PtxJit::force) {
    return Finding{Weight::remark,
                   formatted("{} runs on {} through JIT{}: {}", binary.path, card, part(modules.jit), contrast)};
  }
  const auto holds = [&](const std::string& prefix) {
    return contains(binary.targets, prefix + request.arch->bare_name());
  };
  if (request.arch && !holds("sm_") && !holds("lto_") && modules.jit == 0) {
    return Finding{Weight::remark,
                   formatted("{} loads on {}, but was built for another target: {}", binary.path, card, contrast)};
  }
  return std::nullopt;
}

enum class Maker : std::uint8_t { own_toolkit, another_toolkit, unknown };

Maker maker_for_cell(const Module& module, const BuildRequest& request) {
  const auto ptx = module.ptx_version();
  if (contains(module.toolkits, major_minor(request.toolkit))) return Maker::own_toolkit;
  if (module.names_toolkit) return Maker::another_toolkit;
  if (module.toolkits.empty() && !is_past_known_ptx(ptx)) return Maker::unknown;
  if (!is_past_known_toolkits(request.toolkit)) return Maker::another_toolkit;
  if (!request.ptx_version.empty()) return ptx == request.ptx_version ? Maker::own_toolkit : Maker::another_toolkit;
  // A release may keep the PTX of the one before it.
  return compare_versions(ptx, toolkit_releases().back().ptx_version) >= 0 ? Maker::unknown : Maker::another_toolkit;
}

std::optional<Finding> check_toolkit(const Binary& binary, const InspectedBinary& inspected,
                                     const BuildRequest& request) {
  if (request.toolkit.empty()) return std::nullopt;
  std::set<Maker> makers;
  for (const Module* module : counted_modules(binary)) makers.insert(maker_for_cell(*module, request));
  if (!makers.contains(Maker::another_toolkit)) return std::nullopt;
  const bool has_own = makers.contains(Maker::own_toolkit);
  const auto others = inspected.toolkits.empty() ? "another CUDA" : "CUDA " + join(inspected.toolkits, " and ");
  return Finding{has_own ? Weight::remark : Weight::fault,
                 formatted("{} was made by {}, and the cell asked for {}", binary.path, others, request.toolkit),
                 Cause::wrong_toolkit,
                 "Make the build call $CUDACXX and use $CUDA_HOME, instead of a fixed path such as /usr/local/cuda."};
}

void judge(std::vector<Finding> findings, Strictness strictness, Outcome& outcome) {
  std::ranges::stable_sort(findings, {}, &Finding::weight);
  const auto lightest_failure = strictness == Strictness::strict ? Weight::gap : Weight::fault;
  for (const auto& finding : findings) {
    if (outcome.state == CellState::built && strictness != Strictness::warn && finding.weight <= lightest_failure) {
      outcome.state = CellState::wrong_binary;
      outcome.reason = finding.text;
      outcome.cause = finding.cause;
      outcome.fix = finding.fix;
    } else {
      outcome.warnings.push_back(finding.text);
    }
  }
  if (outcome.warnings.size() <= max_warnings) return;
  outcome.warnings[max_warnings - 1] = formatted("and {} more", outcome.warnings.size() - max_warnings + 1);
  outcome.warnings.resize(max_warnings);
}

}  // namespace

Outcome check_build(const std::vector<Binary>& binaries, const BuildRequest& request) {
  Outcome outcome{CellState::built};
  auto& listed = outcome.evidence.binaries;
  std::vector<Finding> findings;
  for (const auto& binary : binaries) {
    const auto inspected = inspect_binary(binary, request.target);
    if (inspected.modules.total == 0) continue;
    if (auto finding = request.target.card ? check_loading(inspected, request) : std::nullopt)
      findings.push_back(*finding);
    if (auto finding = check_toolkit(binary, inspected, request)) findings.push_back(*finding);
    outcome.evidence.jit = outcome.evidence.jit || inspected.modules.jit > 0;
    listed.push_back(inspected);
  }
  if (listed.empty() && (request.arch || request.names_binaries)) {
    findings.push_back({Weight::fault,
                        request.arch ? "the build made no device code, and the cell asked for " + request.arch->name()
                                     : "what 'binaries' names has no device code",
                        Cause::arch_not_in_binary,
                        "Turn CUDA on in the build. If the code is elsewhere, name it in 'binaries'; if it is only "
                        "compiled at run time, say 'binaries: []'."});
  }
  judge(std::move(findings), request.strictness, outcome);
  std::ranges::stable_sort(listed, std::greater(), &InspectedBinary::verdict);
  listed.resize(std::min(listed.size(), max_listed_binaries));
  return outcome;
}

}  // namespace archgrid
