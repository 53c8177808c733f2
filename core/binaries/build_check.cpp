#include "core/binaries/build_check.hpp"

#include <algorithm>
#include <set>

#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/binaries/alternatives.hpp"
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
      "{}. The build does not follow $CUDAARCHS, which asks for {}: look for a set(CMAKE_CUDA_ARCHITECTURES …) or "
      "fixed -gencode flags, or pass it $ARCHGRID_ARCH or $ARCHGRID_GENCODE.",
      holds, wanted.bare_name());
}

std::string describe_notes(const Inspection& inspection) {
  Strings clauses;
  for (const auto& note : inspection.notes) clauses.push_back(describe(note));
  return join(clauses, "; ");
}

std::optional<Finding> check_loading(const Inspection& inspection, const BuildRequest& request) {
  const auto& binary = inspection.binary;
  const auto card = request.target.card->name();
  const auto& modules = binary.modules;
  auto contrast = formatted("it holds {}", join(binary.targets, ", "));
  if (request.arch) contrast += formatted(", and the cell asked for {}", request.arch->name());
  if (request.target.ptx_jit != PtxJit::allow) contrast += formatted(" (ptx_jit: {})", name_of(request.target.ptx_jit));
  if (!inspection.notes.empty()) contrast += "; " + describe_notes(inspection);

  const auto weight = loads_nothing(*binary.verdict) ? Weight::fault : Weight::gap;
  const auto part = [&](std::int64_t count) {
    return count == modules.total ? "" : formatted(" in {} of its {} modules", count, modules.total);
  };
  if (modules.driver_too_old > 0) {
    const auto needed =
        binary.needs_unknown_driver ? "a newer driver" : formatted("driver {} or newer", binary.needed_driver);
    const auto upgrade = binary.needs_unknown_driver ? "" : formatted(" to {} or newer", binary.needed_driver);
    const bool is_compression = std::ranges::count(inspection.notes, NoteKind::compression, &Note::kind) > 0;
    const auto rebuild = is_compression ? "Build without --compress-mode" : "Build machine code for " + card;
    return Finding{weight,
                   formatted("{} needs {}{}, and the host has {}: {}", binary.path, needed,
                             part(modules.driver_too_old), request.target.driver.number, contrast),
                   Cause::driver_too_old, formatted("{}, or upgrade the driver{}.", rebuild, upgrade)};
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
    return Finding{Weight::remark, formatted("archgrid cannot tell whether {} loads on {}: {}", binary.path, card,
                                             describe_notes(inspection))};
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
  if (module.is_sample) return Maker::unknown;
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

/// Of a wheel's libraries for several toolkits, a cell answers for those that its own toolkit made. In a folder they
/// may be left from another build, so there all count.
std::set<std::size_t> for_other_toolkits(const std::vector<Inspection>& inspections, const BuildRequest& request) {
  const auto is_own = [&](std::size_t index) {
    const auto& binary = inspections[index].binary;
    return binary.path.find(".whl:") != std::string::npos &&
           contains(possible_makers(binary), major_minor(request.toolkit));
  };
  const auto is_all_own = [&](const Alternative& alternative) { return std::ranges::all_of(alternative, is_own); };
  std::set<std::size_t> others;
  for (const auto& alternatives : find_alternatives(inspections)) {
    if (std::ranges::none_of(alternatives, is_all_own)) continue;
    for (const auto& alternative : alternatives) {
      if (!is_all_own(alternative)) others.insert(alternative.begin(), alternative.end());
    }
  }
  return others;
}

}  // namespace

Outcome check_build(const std::vector<Binary>& binaries, const BuildRequest& request) {
  Outcome outcome{CellState::built};
  auto& listed = outcome.evidence.binaries;
  std::vector<Finding> findings;
  auto target = request.target;
  target.is_card_in_use = !target.driver.number.empty();
  std::vector<Inspection> inspections;
  inspections.reserve(binaries.size());
  for (const auto& binary : binaries) inspections.push_back(inspect_binary(binary, target));

  const auto others = for_other_toolkits(inspections, request);
  for (std::size_t index = 0; index < binaries.size(); ++index) {
    const auto& inspected = inspections[index].binary;
    if (inspected.modules.total == 0 || others.contains(index)) continue;
    if (auto finding = target.card ? check_loading(inspections[index], request) : std::nullopt)
      findings.push_back(*finding);
    if (auto finding = check_toolkit(binaries[index], inspected, request)) findings.push_back(*finding);
    outcome.evidence.jit = outcome.evidence.jit || inspected.modules.jit > 0;
    listed.push_back(inspected);
  }
  const bool has_modules = !listed.empty();
  for (const auto& inspection : inspections) {
    if (has_modules || inspection.notes.empty()) continue;
    findings.push_back({Weight::remark, formatted("archgrid cannot tell which cards {} runs on: {}",
                                                  inspection.binary.path, describe_notes(inspection))});
    listed.push_back(inspection.binary);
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
